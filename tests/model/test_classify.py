"""`classify`, as a user runs it."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from typer.testing import CliRunner

import streamjury
from streamjury.cli import app

SCHEMA = json.loads((Path(__file__).parents[2] / "schemas" / "verdict.schema.json").read_text())
BY_LANGUAGE = [
    {"text": "what a great day", "lang": "en-GB"},
    {"text": "qué día tan bonito", "lang": "ES"},
    {"text": "die Band war so gut", "lang": "de"},
    {"text": "what a great day", "lang": "und"},
]


@pytest.fixture
def classify(tmp_path):
    def classify(content, *options, kind="tweets", name="input.jsonl"):
        if isinstance(content, list):
            content = "\n".join(map(json.dumps, content)).encode()
        (tmp_path / name).write_bytes(content)
        arguments = ["classify", kind, *options, str(tmp_path / name)]
        output = CliRunner().invoke(app, arguments, catch_exceptions=False).stdout
        return list(map(json.loads, output.splitlines()))

    return classify


def test_each_line_gets_its_outcome_in_order(classify):
    lines = b'{"id": 7, "text": "so good"}\n\n{"text": null}\nso bad\n{"limit": {"track": 1}}\n\xff'
    good, failed, bad, notice, binary = classify(gzip.compress(lines))
    assert (good["id"], good["label"], bad["label"], bad["source"]["line"]) == ("7", "P", "N", 4)
    assert (failed["reason"], binary["reason"]) == ("no_text", "bad_encoding")
    assert (notice["skipped"], notice.keys() & {"label", "reason"}) == ("limit", set())
    assert good["scores"] == streamjury.load("sentiment-en").classify(["so good"])[0].scores


def test_many_batches_keep_their_order(classify):
    verdicts = classify([{"id": row, "text": "fine"} for row in range(4500)])
    assert [verdict["id"] for verdict in verdicts] == list(map(str, range(4500)))


def test_a_row_of_csv_is_a_message(classify):
    table = b'ID;Body;city\n007;"so good;\nreally";Lima\n'
    (verdict,) = classify(table, "--text-field", "body", "--keep", "city", name="a.csv")
    assert (verdict["id"], verdict["label"], verdict["city"]) == ("007", "P", "Lima")


def test_each_language_goes_to_its_model_and_one_without_is_uncertain(classify):
    routed = [(v["model"].split("@")[0], "uncertain" in v) for v in classify(BY_LANGUAGE)]
    english, spanish = ("sentiment-en", False), ("sentiment-es", False)
    assert routed == [english, spanish, ("sentiment-en", True), english]


def test_a_named_model_serves_alone_unless_languages_are_named_too(classify):
    alone = classify(BY_LANGUAGE[:2], "--model", "sentiment-es")
    assert ["uncertain" in verdict for verdict in alone] == [True, False]
    both = classify(BY_LANGUAGE[:2], "--model", "sentiment-es", "--language", "EN-us=sentiment-en")
    assert [verdict["model"][:12] for verdict in both] == ["sentiment-en", "sentiment-es"]


@pytest.mark.parametrize(
    ("content", "name", "options", "message"),
    [
        (b"id;words\n1;good", "a.csv", [], "'id', 'words'. Name one with --text-column"),
        (b"PK\3\4\x14", "a.xlsx", [], "damaged"),
        (b"id,text\n1,good", "a.csv", ["--id-field", "key"], "no column 'key'"),
        (b"good", "a.txt", ["--language", "spanish=sentiment-es"], "not a language code"),
    ],
)
def test_a_mistake_is_named(classify, content, name, options, message):
    with pytest.raises(streamjury.StreamjuryError, match=message):
        classify(content, *options, name=name)


def test_verdicts_fit_the_schema(classify):
    (tweet,) = classify([{"text": "such a lovely tram"}], "--explain")
    (document,) = classify(b"<a>Medicare claims by hospital</a>", kind="documents")
    assert (tweet["evidence"][0]["word"], document["format"]) == ("lovely", "xml")
    jsonschema.validate(tweet, SCHEMA)
    jsonschema.validate(document, SCHEMA)


def test_standard_input_and_a_plain_error():
    def run(*options):
        command = [sys.executable, "-m", "streamjury", "classify", "tweets", *options, "-"]
        return subprocess.run(command, input="I love it", text=True, capture_output=True)

    assert json.loads(run().stdout)["label"] == "P"
    failed = run("--model", "topics-gov")
    assert failed.returncode == 1
    assert failed.stderr == "streamjury: topics-gov labels documents; name a model for tweets\n"
