"""Reads tweets: plain text, simple JSON, a platform's payload, or JSON under a field mapping."""

import codecs
import re
from collections.abc import Sequence
from typing import Any

from streamjury.intake.columns import Messages, Readings
from streamjury.intake.guards import attempt, check_not_framed, check_size, corrupt
from streamjury.intake.json_values import opens_like_json, parse, whole_characters
from streamjury.intake.mapping import describe, find, no_text
from streamjury.intake.options import Fields, IntakeOptions
from streamjury.intake.platforms import read_platform
from streamjury.intake.readings import Content, Message, Notice, RawMessage, Reading, Refusal
from streamjury.intake.skimming.tweets import TweetSkimmer

# JSON behind a code fence or a comment is refused, rather than labelled with its syntax.
_WRAPPING = re.compile(r"\A(?:\s*(?:```|//|# ).*\n)+")


class TweetReader:
    def __init__(self, options: IntakeOptions) -> None:
        self._fields = options.fields
        self._unmapped = options.fields == Fields()
        self._limit = options.limits.tweet_bytes
        self._skimmer = TweetSkimmer(self._fields, self._limit)

    def read(self, messages: Sequence[Message]) -> list[Reading]:
        return [attempt(self._read_any, message.value) for message in messages]

    def skim(self, messages: Messages) -> Readings:
        return self._skimmer(messages.values)

    def read_texts(self, texts: Sequence[str]) -> list[Reading]:
        return self.read([RawMessage(whole_characters(text).encode()) for text in texts])

    def close(self) -> None:
        """Nothing is held open."""

    def _read_any(self, value: bytes | None) -> Content | Notice:
        if value is None:
            return Notice("tombstone")
        check_size(len(value), self._limit, "tweet_bytes")
        check_not_framed(value)
        try:
            parsed = parse(value)
        except ValueError as error:
            text = _utf8(value)
            if opens_like_json(_WRAPPING.sub("", text)):
                raise corrupt("JSON", error) from None
            return _checked(Content(text))
        match parsed:
            case dict():
                return self._read_object(parsed, value)
            case str() if opens_like_json(parsed):
                # A producer that serialises what was JSON already.
                return self._read_any(whole_characters(parsed).encode())
            case str():
                return _checked(Content(parsed))
            case None | [] | [dict() | list() | str(), *_]:
                found = "null" if parsed is None else "an array"
                raise Refusal("no_text", f"The JSON is {found}. Send one tweet to a message.")
        return _checked(Content(_utf8(value)))

    def _read_object(self, payload: dict[str, Any], raw: bytes) -> Content | Notice:
        fields = self._fields
        text = find(payload, fields.text)
        mapped = fields.text != Fields.text
        post = None if mapped and isinstance(text, str) else read_platform(payload)
        if isinstance(post, Notice):
            # Under another id than the platform's, a delete cannot name its verdict.
            return post if fields.id == Fields.id else Notice(post.kind)
        if post is not None and self._unmapped:
            return _checked(post)
        if post is not None and not mapped:
            content = describe(post.text, payload, fields, raw)
            if fields.id == Fields.id:
                content.id = post.id
            if fields.lang == Fields.lang:
                content.lang = post.lang
            return _checked(content)
        if not isinstance(text, str):
            raise no_text(payload, fields.text)
        return _checked(describe(text, payload, fields, raw))


def _utf8(value: bytes) -> str:
    try:
        # Not `final`, so that a last character which its producer cut in half is dropped.
        text, _ = codecs.utf_8_decode(value, "surrogatepass", False)
    except UnicodeDecodeError as error:
        raise Refusal(
            "bad_encoding", f"Byte {error.start} is not UTF-8. Send tweets as UTF-8 text or JSON."
        ) from None
    # One NUL is a C string's terminator. Binary formats have more.
    if text.count("\0") > 1:
        raise Refusal("unknown_format", "The message is binary. Send tweets as UTF-8 text or JSON.")
    return text.removeprefix("\ufeff").replace("\0", " ")


def _checked(content: Content) -> Content:
    if not content.text.strip():
        raise Refusal("empty", "The tweet has no text. Check its producer.")
    content.text = whole_characters(content.text)
    return content
