import json
import pickle
import subprocess
import sys
from copy import copy
from dataclasses import asdict

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import streamjury
from streamjury.bundle.folder import STARTERS
from streamjury.intake import open_reader
from streamjury.intake.readings import Notice, RawMessage, Refusal
from streamjury.labelling import label
from streamjury.router import Router
from streamjury_training.data import read_labelled
from streamjury_training.evaluation.trial import evaluate

NAMES = ["sentiment-en", "sentiment-es", "topics-gov"]


@pytest.fixture(scope="module")
def english():
    return streamjury.load("sentiment-en")


@pytest.mark.parametrize("name", NAMES)
def test_a_starter_is_small_and_has_a_card(name):
    files = list((STARTERS / name).iterdir())
    assert sum(file.stat().st_size for file in files) <= 8_000_000
    assert {file.suffix for file in files} == {".safetensors", ".json", ".md"}
    assert streamjury.load(name).id in (STARTERS / name / "README.md").read_text()


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("sentiment-en", "what a great day", "P"),
        ("sentiment-en", "the concert was good", "P"),
        ("sentiment-en", "the concert was not good", "N"),
        ("sentiment-en", "the bus leaves at noon on Friday", "NEU"),
        ("sentiment-en", "back at the office 😡", "N"),
        ("sentiment-en", "back at the office 🥳", "P"),
        ("sentiment-en", "back at the office #besthorribleworstday", "N"),
        ("sentiment-es", "me encanta, qué día tan bonito", "P"),
        ("sentiment-es", "odio este servicio, es horrible", "N"),
    ],
)
def test_plain_cases(name, text, expected):
    (verdict,) = streamjury.load(name).classify([text])
    assert (verdict.label, verdict.uncertain) == (expected, False)
    assert verdict.confidence == verdict.scores[expected] == max(verdict.scores.values())
    assert sum(verdict.scores.values()) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(
    "text", ["", "@ana 12:30 !!", "Сегодня будет встреча", "Der Zug hat Verspätung"]
)
def test_a_text_with_few_known_words_is_uncertain(english, text):
    assert english.classify([text])[0].uncertain


@settings(max_examples=30)
@given(st.lists(st.text() | st.sampled_from(["so good :)", "not bad " * 20_000]), max_size=6))
def test_a_verdict_does_not_depend_on_its_batch(english, texts):
    assert english.classify(texts) == [english.classify([text])[0] for text in texts]


def test_an_explanation_names_the_members_and_the_heaviest_words(english):
    texts = ["The tram on Friday was Terrible", "the tram on Friday 😍", "https://example.org"]
    words, emoji, link = english.classify(texts, explain=True)
    assert words.members.keys() == english.jury.members.keys()
    assert [words.evidence[0]["word"], emoji.evidence[0]["word"]] == ["Terrible", "😍"]
    assert link.evidence == []
    assert words.scores == english.classify(texts)[0].scores


def test_a_batch_s_verdict_is_a_whole_dataclass(english):
    def fresh():
        return english.classify(["what a great day", "no"])[0]

    fields = asdict(fresh())
    assert fields["scores"].keys() == {"N", "NEU", "P"}
    assert fields["scores"]["P"] == fields["confidence"] > 0.9
    assert orjson.loads(orjson.dumps(fresh())) == fields
    assert pickle.loads(pickle.dumps(fresh())) == copy(fresh()) == streamjury.Verdict(**fields)
    verdict = fresh()
    verdict.scores["P"] = 0
    assert verdict.scores["P"] == 0
    assert not hasattr(verdict, "score")


def test_one_string_is_not_taken_for_a_list(english):
    with pytest.raises(TypeError, match=r"\[text\]"):
        english.classify("good")


def test_an_item_that_is_no_text_is_named(english):
    with pytest.raises(TypeError, match="item 1 is of type float"):
        english.classify(["good", float("nan")])


def test_a_document_that_cannot_be_labelled_raises_with_its_place():
    with pytest.raises(streamjury.Refusal, match="empty: document 1"):
        streamjury.load("topics-gov").classify(["energy prices", b""])


def test_serving_imports_no_training_library_and_compiles_nothing_after_warming_up():
    script = """
import gc, sys
from numba.core.dispatcher import Dispatcher
from streamjury.router import Router
models = Router.load("tweets").models + Router.load("documents").models
compiled = lambda: sum(len(k.signatures) for k in gc.get_objects() if isinstance(k, Dispatcher))
before = compiled()
for model in models:
    for texts in ([], [""], ["a"], ["😍 #sogood goood zq", "今日は " * 50_000, "not :)"]):
        model.judge(texts), model.judge(texts, explain=True)
assert compiled() == before > 0
assert not {"tensorflow", "keras", "gensim", "sklearn", "streamjury_training"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_every_case_comes_out_right(shared):
    lines = (shared / "cases" / "tweets.jsonl").read_text().splitlines()
    cases = list(map(json.loads, lines))
    messages = [RawMessage(case["value"] and case["value"].encode()) for case in cases]
    sources = [{"line": line} for line in range(len(cases))]
    outcomes = label(open_reader("tweets"), Router.load("tweets"), messages, sources).outcomes
    names = {bytes: "verdict", Refusal: "dead letter", Notice: "skipped"}
    for case, outcome in zip(cases, outcomes, strict=True):
        assert names[type(outcome)] == case["outcome"], case["case"]
        for field in case.keys() & {"label", "id", "uncertain"}:
            assert json.loads(outcome).get(field) == case[field], case["case"]


@pytest.mark.parametrize(
    ("name", "corpus", "score", "floor"),
    [
        ("sentiment-en", "tweeteval_sentiment", "macro_recall", 0.665),
        ("sentiment-es", "umsab_es", "macro_f1", 0.60),
        ("topics-gov", "datagov_agency_json", "accuracy", 0.993),
    ],
)
def test_a_starter_keeps_its_score(shared, name, corpus, score, floor):
    model = streamjury.load(name)
    examples = read_labelled(model.kind, [shared / "data" / "corpora" / corpus / "test.jsonl.gz"])
    assert evaluate(model, examples)[score] >= floor


def test_a_verdict_s_scores_keep_their_labels(english):
    model = copy(english)
    model.labels = list(model.labels)
    verdict, _ = model.classify(["what a great day", "bad"])
    model.labels.reverse()
    assert verdict.scores[verdict.label] == verdict.confidence
