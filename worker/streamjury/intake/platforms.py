"""The payloads of X, Bluesky and Mastodon. Each function gives None for another's payload."""

from typing import Any, TypeAlias

from streamjury.intake.json_values import parse
from streamjury.intake.mapping import as_id, as_language, find
from streamjury.intake.readings import Content, Notice
from streamjury.intake.reasons import NoticeKind

Payload: TypeAlias = dict[str, Any]

X_KEYS = frozenset(
    {"id_str", "full_text", "extended_tweet", "retweeted_status"}
    | {"edit_history_tweet_ids", "note_tweet", "referenced_tweets", "conversation_id"}
)
# A message with a `text` and none of these keys is simple JSON.
PLATFORM_KEYS = X_KEYS | {"$type", "spoiler_text"}

X_TEXTS = ("note_tweet.text", "extended_tweet.full_text", "full_text", "text")
_X_NOTICES = frozenset(
    {"scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning", "errors"}
    | {"user_delete", "user_undelete", "user_protect", "user_unprotect", "user_suspend"}
)
BLUESKY_POST = "app.bsky.feed.post"
_BLUESKY_NOTICES: dict[str, NoticeKind] = {
    "app.bsky.feed.like": "like",
    "app.bsky.feed.repost": "repost",
}


def read_platform(payload: Payload) -> Content | Notice | None:
    if isinstance(payload.get("text"), str) and PLATFORM_KEYS.isdisjoint(payload):
        return None
    return _x_post(payload) or _bluesky(payload) or _mastodon(payload) or _x_notice(payload)


def _post(text: Any, id: Any, lang: Any) -> Content | Notice | None:
    if not isinstance(text, str):
        return None
    # A picture without a caption is everyday traffic, so it is no dead letter.
    return Content(text, as_id(id), as_language(lang)) if text.strip() else Notice("media_only")


def _x_post(payload: Payload) -> Content | Notice | None:
    tweet = payload.get("data") if X_KEYS.isdisjoint(payload) else payload
    if not isinstance(tweet, dict):
        return None
    # A retweet's own text is cut short.
    original = tweet.get("retweeted_status") or _retweeted(tweet, payload)
    texts = (find(source, path) for source in (original, tweet) if source for path in X_TEXTS)
    text = next((text for text in texts if isinstance(text, str)), None)
    # X escapes these three only, so html.unescape would spoil "?a=1&copy=2".
    text = text and text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    return _post(text, tweet.get("id_str") or tweet.get("id"), tweet.get("lang"))


def _retweeted(tweet: Payload, payload: Payload) -> Any:
    match tweet.get("referenced_tweets"):
        case [{"type": "retweeted", "id": id} as reference, *_]:
            included = find(payload, "includes.tweets")
            others = included if isinstance(included, list) else []
            # Collectors that flatten a response put the original into the reference.
            return next((other for other in others if find(other, "id") == id), reference)
    return None


def _x_notice(payload: Payload) -> Notice | None:
    match payload:
        case {"delete": {"status": dict(status)}} | {"data": {"delete": {"tweet": dict(status)}}}:
            return Notice("delete", as_id(status.get("id_str") or status.get("id")))
        case {"limit": {"track": _}}:
            return Notice("limit")
    return Notice("other") if payload and payload.keys() <= _X_NOTICES else None


def _bluesky(payload: Payload) -> Content | Notice | None:
    match payload:
        case {"did": str(did), "commit": {"collection": str(collection)} as commit}:
            if collection != BLUESKY_POST:
                created = commit.get("operation") == "create"
                return Notice(_BLUESKY_NOTICES.get(collection, "other") if created else "other")
            uri = f"at://{did}/{collection}/{commit.get('rkey')}"
            if commit.get("operation") == "delete":
                return Notice("delete", as_id(uri))
            record = commit.get("record")
        case {"did": str(), "kind": "identity" | "account" | "sync"}:
            return Notice("other")
        case {"uri": uri, "record": {"$type": "app.bsky.feed.post"} as record}:
            pass
        case {"$type": "app.bsky.feed.post"}:
            uri, record = find(payload, "uri") or find(payload, "id"), payload
        case _:
            return None
    return _post(find(record, "text"), uri, find(record, "langs"))


def _mastodon(payload: Payload) -> Content | Notice | None:
    match payload:
        case {"event": "delete", "payload": id}:
            return Notice("delete", as_id(id))
        case {"event": "update" | "status.update", "payload": status}:
            try:
                return _mastodon(parse(status) if isinstance(status, str) else status)
            except ValueError:
                return None
        case {"event": str(), "stream": list()}:
            return Notice("other")
        case {"content": str()} if "account" in payload or "spoiler_text" in payload:
            from streamjury.intake.html_text import html_text

            status = payload["reblog"] if isinstance(payload.get("reblog"), dict) else payload
            warning, content = status.get("spoiler_text") or "", status.get("content") or ""
            if isinstance(warning, str) and isinstance(content, str):
                text = f"{warning}\n{html_text(content)}".strip()
                return _post(text, payload.get("id"), status.get("language"))
    return None
