import json

import pytest

from intake.files import read
from streamjury.intake import Fields
from streamjury.intake.readings import Content, Notice

POST = "app.bsky.feed.post"
URI = f"at://did:plc:ann/{POST}/3k"
RECORD = {"$type": POST, "text": "a &amp; b", "langs": ["pt-BR"]}
LONG = {"id_str": "1", "text": "cut…", "extended_tweet": {"full_text": "whole &lt;3"}}
NOTE = {"id": "1", "text": "cut…", "note_tweet": {"text": "whole"}}
RETWEET = {"id": "2", "text": "RT cut…", "referenced_tweets": [{"type": "retweeted", "id": "1"}]}
QUOTE = {"id": "2", "text": "mine", "referenced_tweets": [{"type": "quoted", "id": "1"}]}
STATUS = {
    "id": "9",
    "account": {},
    "language": "de",
    "spoiler_text": "News",
    "content": '<p>I&#39;m <a href="/t">#<span>glad</span></a><br>a &lt;b&gt;</p><p>end</p>',
}
TOOT = "News\nI'm #glad\na <b>\nend"


def commit(operation, collection=POST, **more):
    about = {"operation": operation, "collection": collection, "rkey": "3k", **more}
    return {"did": "did:plc:ann", "kind": "commit", "commit": about}


@pytest.mark.parametrize(
    ("payload", "expected"),
    [
        (LONG | {"id": 1.0e18, "lang": "qme"}, Content("whole <3", "1")),
        ({"id_str": "1", "full_text": "&amp;lt; ?a&copy=2"}, Content("&lt; ?a&copy=2", "1")),
        ({"id_str": "2", "text": "RT", "retweeted_status": LONG}, Content("whole <3", "2")),
        ({"id_str": "2", "text": "mine", "quoted_status": LONG}, Content("mine", "2")),
        ({"delete": {"status": {"id": 1, "id_str": "1"}}}, Notice("delete", "1")),
        ({"limit": {"track": 3}}, Notice("limit")),
        ({"scrub_geo": {}}, Notice("other")),
        ({"data": NOTE | {"lang": "en"}}, Content("whole", "1", "en")),
        (NOTE, Content("whole", "1")),
        ({"data": RETWEET, "includes": {"tweets": [QUOTE, NOTE]}}, Content("whole", "2")),
        ({"data": RETWEET}, Content("RT cut…", "2")),
        ({"data": QUOTE, "includes": {"tweets": [NOTE]}}, Content("mine", "2")),
        ({"data": {"delete": {"tweet": {"id": "1"}}}}, Notice("delete", "1")),
        (commit("create", record=RECORD), Content("a &amp; b", URI, "pt")),
        ({"uri": URI, "record": RECORD}, Content("a &amp; b", URI, "pt")),
        (RECORD, Content("a &amp; b", None, "pt")),
        (commit("create", record=RECORD | {"text": ""}), Notice("media_only")),
        (commit("delete"), Notice("delete", URI)),
        (commit("create", "app.bsky.feed.like"), Notice("like")),
        (commit("create", "app.bsky.feed.repost"), Notice("repost")),
        (commit("delete", "app.bsky.feed.like"), Notice("other")),
        ({"did": "did:plc:ann", "kind": "identity"}, Notice("other")),
        (STATUS, Content(TOOT, "9", "de")),
        (STATUS | {"text": "source"}, Content(TOOT, "9", "de")),
        ({"id": "10", "account": {}, "content": "", "reblog": STATUS}, Content(TOOT, "10", "de")),
        ({"event": "update", "payload": json.dumps(STATUS)}, Content(TOOT, "9", "de")),
        ({"event": "delete", "payload": "9"}, Notice("delete", "9")),
        (STATUS | {"content": "", "spoiler_text": ""}, Notice("media_only")),
        ({"text": "mine", "data": {"text": "other"}, "limit": {"track": 1}}, Content("mine")),
    ],
)
def test_payloads(payload, expected):
    assert read("tweets", payload) == expected


def test_a_mapping_adds_to_a_payload():
    fields = Fields(id="user.id", keep=("user.name",))
    payload = LONG | {"user": {"id": 5, "name": "Ann"}}
    expected = Content("whole <3", "5", None, {"user.name": "Ann"})
    assert read("tweets", payload, fields=fields) == expected
    assert read("tweets", commit("delete"), fields=fields) == Notice("delete")


@pytest.mark.parametrize("wrong", [{"spoiler_text": {"a": 1}}, {"reblog": {"content": 7}}])
def test_a_status_with_a_part_that_is_no_string_has_no_text(wrong):
    assert read("tweets", STATUS | wrong).reason == "no_text"
