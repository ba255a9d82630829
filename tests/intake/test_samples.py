"""Captured payloads, public documents and corpora."""

import csv
import gzip
import json

import pytest

from intake.files import message, read
from streamjury.intake.readings import Content, Notice, Refusal

UNREAD_PDFS = {
    "libreoffice-writer-password": "encrypted",
    "imagemagick-CCITTFaxDecode": "scanned",
    "imagemagick-lzw": "scanned",
    "grayscale-image": "scanned",
}
CORPORA = {
    "reuters46": "text",
    "20newsgroups": "text",
    "medquad_qtype_xml": "xml",
    "datagov_agency_json": "json",
}


def has_value(value):
    if isinstance(value, dict | list):
        return any(map(has_value, value.values() if isinstance(value, dict) else value))
    return value is not None and bool(str(value).strip())


def test_cases(shared):
    outcomes = {"verdict": Content, "dead letter": Refusal, "skipped": Notice}
    for case in map(json.loads, (shared / "cases/tweets.jsonl").read_bytes().splitlines()):
        reading = read("tweets", case["value"])
        assert type(reading) is outcomes[case["outcome"]], case["case"]
        assert "id" not in case or reading.id == case["id"]


def test_payloads(shared):
    folder = shared / "data/payloads"
    notices = ("delete", "limit", "like", "repost", "identity", "account")
    for row in csv.DictReader((folder / "index.tsv").read_text().splitlines(), delimiter="\t"):
        line = (folder / row["file"]).read_bytes().splitlines()[int(row["line"]) - 1]
        reading = read("tweets", line)
        if row["kind"].startswith(notices):
            assert isinstance(reading, Notice), row
            assert (reading.id is not None) == row["kind"].startswith("delete")
        else:
            assert reading.id, row
            assert not any(sign in reading.text for sign in ("…", "&amp;", "<p>", "RT @")), row


@pytest.mark.parametrize("format", ["pdf", "json", "xml"])
def test_documents(shared, document, format):
    paths = sorted(shared.glob(f"data/documents/{format}/*.{format}"))
    assert paths
    for path in paths:
        reading = document(path.read_bytes())
        expected = UNREAD_PDFS.get(path.stem, format)
        if format == "json" and not has_value(json.loads(path.read_bytes())):
            expected = "empty"
        assert (getattr(reading, "reason", None) or reading.extras["format"]) == expected, path.name


@pytest.mark.parametrize("corpus", CORPORA)
def test_every_row_of_a_corpus_is_read(shared, documents, corpus):
    with gzip.open(shared / f"data/corpora/{corpus}/train.jsonl.gz") as rows:
        texts = [json.loads(row)["text"] for row in rows]
    readings = documents.read_texts(texts)
    assert {reading.extras["format"] for reading in readings} == {CORPORA[corpus]}
    assert documents.read([message(text) for text in texts[::10]]) == readings[::10]
