"""POST /classify on a real worker."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import streamjury
from stream.harness import answers, tweet, until, validator
from streamjury.observe.classify.question import BODY_BYTES, TEXTS
from web.client import call

FLOODS = "Emergency shelters opened after the floods, with grants for each disaster."


@pytest.fixture
def post(served):
    return lambda body, path="/classify", **more: call(served.address, path, body, **more)


def judgement(verdict):
    return {name: it for name, it in verdict.items() if name not in ("id", "source")}


def through_kafka(pipeline, value):
    seen = len(pipeline.output.read())
    pipeline.input.send([value])
    return answers(pipeline.output.wait_for(seen + 1))[-1]


@pytest.mark.parametrize("lang", [None, "es", "ja"])
def test_a_text_gets_the_verdict_that_it_gets_through_kafka(served, post, lang):
    asked = {"id": 7, "text": "qué día tan bonito, I love it \ud83d", "lang": lang}
    verdict = post(asked).json
    validator("verdict").validate(verdict)
    assert (verdict["id"], verdict["source"]) == ("7", {"index": 0})
    assert judgement(verdict) == judgement(through_kafka(served.tweets, json.dumps(asked)))


def test_a_document_gets_it_as_a_text_and_as_a_file(served, post):
    name, xml = served.documents.name, f"<report><title>{FLOODS}</title></report>"
    expected = judgement(through_kafka(served.documents, xml))
    assert expected["format"] == "xml"
    assert judgement(post({"pipeline": name, "text": xml}).json) == expected
    assert judgement(post(gzip.compress(xml.encode()), f"/classify/{name}").json) == expected


def test_a_pipeline_s_field_mapping_and_explain_hold(served, post):
    name, message = served.mapped.name, {"n": 3, "post": {"body": "an awful, boring film"}}
    expected = through_kafka(served.mapped, json.dumps(message))
    assert expected["evidence"]
    for reply in (
        post(message, f"/classify/{name}"),
        post({"text": message["post"]["body"], "id": 3}, f"/classify?pipeline={name}"),
    ):
        assert reply.json == expected | {"source": {"index": 0}}
    assert "evidence" not in post(message, f"/classify/{name}?explain=false").json


def test_any_batch_is_answered_in_order_and_its_texts_stay_text(post):
    model = streamjury.load("sentiment-en")
    tricky = st.sampled_from(['{"text": "good"}', '{"delete": {}}', '"quoted"', "null", " ", ""])

    @settings(max_examples=30)
    @given(st.lists(tricky | st.text(), max_size=8))
    def check(texts):
        verdicts = post({"texts": texts}).json["verdicts"]
        assert [it["source"]["index"] for it in verdicts] == list(range(len(texts)))
        for text, verdict, expected in zip(texts, verdicts, model.classify(texts), strict=True):
            if text.strip():
                assert verdict["scores"] == pytest.approx(expected.scores, abs=2e-6)
            else:
                assert verdict["reason"] == "empty"

    check()


def test_requests_at_once_each_get_their_own_answers(post):
    texts = ["I love it, wonderful", "I hate it, awful"]

    def ask(number):
        explain, size = number % 3 == 0, 4500 if number == 1 else number
        batch = [texts[(number + at) % 2] for at in range(size)]
        verdicts = post({"texts": batch, "explain": explain}).json["verdicts"]
        found = [(it["id"], it["label"], "members" in it) for it in verdicts]
        assert found == [(str(at), "PN"[(number + at) % 2], explain) for at in range(size)]

    with ThreadPoolExecutor(16) as clients:
        list(clients.map(ask, range(40)))


def test_a_reference_is_followed_for_kafka_and_never_for_http(served, post):
    (served.root / "a.txt").write_text(FLOODS)
    envelope = {"streamjury_envelope": 1, "reference": str(served.root / "a.txt")}
    assert through_kafka(served.documents, json.dumps(envelope))["format"] == "text"
    reply = post(envelope, f"/classify/{served.documents.name}")
    assert (reply.status, reply.json["reason"]) == (422, "forbidden_reference")


def test_the_stream_s_metrics_and_topics_are_untouched(served, post):
    def counts():
        names = ("messages_total", "verdicts_total", "dead_letters_total", "confidence_count")
        return [served.worker.metric(name, pipeline=served.tweets.name) for name in names]

    sent = len(served.tweets.output.read())
    until(lambda: counts()[0] == sent, "what other tests sent to be counted")
    before = counts()
    assert len(post({"texts": ["lovely", ""] * 50}).json["verdicts"]) == 100
    assert counts() == before
    assert len(served.tweets.output.read()) == sent


def test_a_request_that_hangs_holds_up_neither_the_stream_nor_another_pipeline(served, post):
    path, packed = f"/classify/{served.documents.name}", gzip.compress(FLOODS.encode())
    assert post(packed, path).status == 200
    parsers = psutil.Process(served.worker.process.pid).children()
    assert parsers
    with ThreadPoolExecutor() as client:
        try:
            for parser in parsers:
                parser.suspend()
            held = client.submit(post, packed, path)
            assert "label" in through_kafka(served.documents, FLOODS)
            assert "label" in through_kafka(served.tweets, tweet(1))
            assert post({"text": "fine"}).status == 200
            assert not held.done()
        finally:
            for parser in parsers:
                parser.resume()
        assert held.result().status == 200


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b"what a day", 400, "not JSON"),
        (b"[" * 100_000, 400, "not JSON"),
        (["a"], 400, "not a JSON object"),
        ({}, 400, "either `text` or `texts`"),
        ({"text": "a", "texts": ["b"]}, 400, "either `text` or `texts`"),
        ({"text": 1}, 400, "must be a string"),
        ({"texts": "ab"}, 400, "list of strings"),
        ({"texts": ["a", None]}, 400, "list of strings"),
        ({"texts": ["a"], "id": "1"}, 400, "`id` goes with `text`"),
        ({"text": "a", "explain": "maybe"}, 400, "'explain'"),
        ({"text": "a", "lang": "\ud83d"}, 400, "'lang'"),
        ({"txet": "a"}, 400, "no field 'txet'"),
        ({"text": "a", "pipeline": "none"}, 404, "Choose from: tweets-"),
        ({"texts": [""] * (TEXTS + 1)}, 413, "over 100,000 texts"),
        ({"text": " "}, 422, "no text"),
        ({"text": "a" * (1 << 20)}, 422, "tweet_bytes"),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_a_bad_request_is_told_what_to_mend(post, body, status, words):
    reply = post(body)
    assert reply.status == status
    assert words in reply.json["detail"]


def test_too_large_a_body_is_refused_unread_or_as_it_is_unpacked(post):
    assert post(b"", headers={"Content-Length": str(BODY_BYTES + 1)}).status == 413
    zipped = {"Content-Encoding": "gzip"}
    assert post(gzip.compress(b'{"text": "good"}'), headers=zipped).json["label"] == "P"
    assert post(gzip.compress(b" " * (BODY_BYTES + 1), 1), headers=zipped).status == 413
    assert post(b"not packed", headers=zipped).status == 400
