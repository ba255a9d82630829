import base64

import pytest

from intake.files import pdf, read
from streamjury.intake import Fields
from streamjury.intake.readings import Content
from streamjury.text.marks import FIELD

MARK = {"streamjury_envelope": 1}
HEADERS = [("trace", None), ("streamjury-envelope", b"1")]


def test_a_field_or_a_header_marks_an_envelope(document):
    fields = {"id": 7, "lang": "en-US", "content": "words"}
    expected = Content("words", "7", "en", {"format": "text"})
    assert document(MARK | fields) == expected
    assert document(fields, HEADERS) == expected


@pytest.mark.parametrize(
    "value",
    [
        {"content": "words"},
        {"reference": "/a", "version": 1},
        {"a": MARK},
        [MARK | {"content": "a"}],
    ],
)
def test_without_a_mark_it_is_a_json_document(document, value):
    reading = document(value)
    assert reading.extras == {"format": "json"}
    assert reading.text.startswith(FIELD)


def test_base64_with_line_breaks_and_kept_fields():
    envelope = MARK | {"content_base64": base64.encodebytes(pdf("words")).decode(), "by": "Ann"}
    reading = read("documents", envelope | {"content": None}, fields=Fields(keep=("by",)))
    assert reading == Content("words", extras={"by": "Ann", "format": "pdf"})


def test_content_is_decoded_already(document):
    xml = '<?xml version="1.0" encoding="ISO-8859-1"?><a>é</a>'
    assert document(MARK | {"content": xml}).text == f"{FIELD}a é "


@pytest.mark.parametrize(
    ("value", "headers", "said"),
    [
        (MARK, (), "exactly one"),
        (MARK | {"content": "a", "reference": "/b"}, (), "exactly one"),
        (MARK | {"content": 3}, (), "as a string"),
        (MARK | {"content_base64": "n@t"}, (), "base64"),
        ({"streamjury_envelope": 2, "content": "a"}, (), "version 2"),
        ({"content": "a"}, [("streamjury-envelope", b"2")], "version"),
        ("words", HEADERS, "not a JSON object"),
    ],
)
def test_a_bad_envelope(document, value, headers, said):
    refusal = document(value, headers)
    assert refusal.reason == "bad_envelope"
    assert said in refusal.detail
