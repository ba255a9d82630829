import json
import subprocess
import sys

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intake.files import message, read
from streamjury.errors import SettingsError
from streamjury.intake import Fields, Limits, open_reader
from streamjury.intake.readings import Content, Notice, Refusal

KEYS = st.sampled_from(
    ["text", "id", "lang", "id_str", "data", "delete", "content", "account", "k"]
)
TEXTS = st.text(st.characters() | st.sampled_from("\ud83d\ude00 "), max_size=6)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**70), 2**70) | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS | TEXTS, inner, max_size=3),
    max_leaves=5,
)
POSTS = st.fixed_dictionaries({"text": TEXTS | VALUES}, optional={"id": VALUES, "lang": VALUES})


def tweet(value, **options):
    return read("tweets", value, **options)


@pytest.mark.parametrize(
    "text",
    ["good day", "[VIDEO] wow", "{sigh} Monday", "42", "1e5", "true", "[1]", '"Yes" she said',
     '["sic"] he wrote', "[1/3] a thread", "a &amp; b", "{}: a face", "[[hugs]]"],
)  # fmt: skip
def test_plain_text_is_taken_as_it_is(text):
    assert tweet(text) == Content(text)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ('{"text": "hi", "id": "7", "lang": "EN-gb"}', Content("hi", "7", "en")),
        ('{"text": "hi", "id": 1790000000000000001}', Content("hi", "1790000000000000001")),
        (f'{{"text": "hi", "id": {10**30 + 1}}}', Content("hi", str(10**30 + 1))),
        ('{"text": "hi", "id": 0, "lang": ["es", "en"]}', Content("hi", "0", "es")),
        ('{"text": "hi", "id": "\\ud83d"}', Content("hi", "\ufffd")),
        ('{"text": "hi \\ud83d"}', Content("hi \ufffd")),
        ('\ufeff {"text": "hi"}\r\n', Content("hi")),
        ('{"text": "two\nlines"}', Content("two\nlines")),
        ('{"text": "café"}'.encode("utf-16"), Content("café")),
        (json.dumps('{"text": "hi", "id": 1}'), Content("hi", "1")),
        ('"caf\\u00e9"', Content("café")),
        ("\ufeffhi", Content("hi")),
        ("hi\0", Content("hi ")),
        ("hi 😀".encode()[:-2], Content("hi ")),
        (None, Notice("tombstone")),
    ],
)
def test_what_producers_send(value, expected):
    assert tweet(value) == expected


@pytest.mark.parametrize("lang", ["und", "zxx", "qme", "qht", "", None, 3, "English"])
def test_a_tag_that_names_no_language(lang):
    assert tweet({"text": "hi", "lang": lang}) == Content("hi")


@pytest.mark.parametrize(
    ("value", "reason", "said"),
    [
        (b"", "empty", "no text"),
        ({"text": " \n"}, "empty", "no text"),
        ({"text": None}, "no_text", "is null"),
        ({"text": {"en": "hi"}}, "no_text", "is an object"),
        ({"id": 1, "body": "hi"}, "no_text", "'id', 'body'"),
        ([{"text": "hi"}], "no_text", "an array"),
        ('```json\n{"text": "hi"}\n```', "corrupt", "line 1"),
        ('// export\n{"text": "hi"}', "corrupt", "line 1"),
        ("{'text': 'hi'}", "corrupt", "double quotes"),
        ("café noir".encode("latin-1"), "bad_encoding", "Byte 3"),
        (b"\0\0\0\0\1\4hi", "unknown_format", "binary"),
        pytest.param("[" * 5000 + "]" * 5000, "too_deep", "nested", id="deep"),
    ],
)
def test_refusals_say_why(value, reason, said):
    refusal = tweet(value)
    assert refusal.reason == reason
    assert said in refusal.detail


def test_json_cut_at_any_byte_is_refused():
    whole = '{"id": 12, "text": "très \\"bon\\" 😀", "tags": ["a"]}'.encode()
    assert {tweet(whole[:end]).reason for end in range(1, len(whole))} == {"corrupt"}


def test_size_limit():
    value = b'{"text": "hi"}'
    assert tweet(value, limits=Limits(tweet_bytes=len(value))) == Content("hi")
    assert tweet(value, limits=Limits(tweet_bytes=len(value) - 1)).reason == "too_large"


def test_a_mapping_finds_nested_fields():
    fields = Fields("post.parts.1", "meta.key", "a.b", keep=("user.name", "big", "absent"))
    post = {"post": {"parts": ["no", "yes"]}, "meta": {"key": 5}, "a.b": "fr", "text": "other"}
    post |= {"user": {"name": "Ann"}, "big": [2**64 + 1]}
    extras = {"user.name": "Ann", "big": [str(2**64 + 1)]}
    assert tweet(post, fields=fields) == Content("yes", "5", "fr", extras)
    assert "'post.parts.1'" in tweet({"text": "other"}, fields=fields).detail


def test_a_kept_field_too_deep_to_write_is_refused():
    value = '{"text": "hi", "k": ' + "[" * 260 + "]" * 260 + "}"
    assert tweet(value, fields=Fields(keep=("k",))).reason == "too_deep"


@given(POSTS)
def test_the_hot_path_agrees_with_the_general_one(post):
    assert repr(tweet(post)) == repr(tweet(" " + json.dumps(post)))


@given(POSTS | st.dictionaries(KEYS, VALUES) | st.binary(max_size=30), VALUES)
def test_every_reading_can_be_written_as_json(value, kept):
    value = value | {"k": kept} if isinstance(value, dict) else value
    reading = tweet(value, fields=Fields(keep=("k",)))
    if isinstance(reading, Refusal):
        assert reading.reason != "crashed"
        reading = reading.detail
    assert orjson.dumps(reading)


def test_neighbours_are_unaffected():
    values = ["one", '{"text": 1', None, {"text": "two"}]
    readings = open_reader("tweets").read([message(value) for value in values])
    assert [type(reading) for reading in readings] == [Content, Refusal, Notice, Content]


def test_decoded_text():
    assert open_reader("tweets").read_texts(["hi \ud83d"]) == [Content("hi \ufffd")]


@pytest.mark.parametrize(
    "make", [lambda: Fields(keep="user"), lambda: Limits(pages=0), lambda: open_reader("mail")]
)
def test_wrong_options(make):
    with pytest.raises(SettingsError):
        make()


def test_tweets_load_no_document_parser():
    script = """if True:
        import sys
        from streamjury.intake import open_reader
        open_reader("tweets").read_texts(["hi", '{"data": {"text": "hi"}}'])
        print({"lxml", "pypdfium2", "fsspec", "chardet", "pydantic"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"set()"
