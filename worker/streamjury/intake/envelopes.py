"""A JSON envelope, which holds a document or refers to one."""

import binascii
from typing import Any, NamedTuple

from streamjury.intake.json_values import parse
from streamjury.intake.readings import Headers, Refusal

HEADER = "streamjury-envelope"
VERSION_FIELD = "streamjury_envelope"
_QUOTED_FIELD = f'"{VERSION_FIELD}"'.encode()
_HOLDERS = ("content", "content_base64", "reference")


class Envelope(NamedTuple):
    fields: dict[str, Any]
    content: bytes | str
    reference: str | None


def open_envelope(value: bytes, headers: Headers) -> Envelope | None:
    """None for a message that is a document itself."""
    versions: list[object] = [version for name, version in headers or () if name == HEADER]
    if not versions and _QUOTED_FIELD not in value:
        return None
    try:
        fields = parse(value)
    except ValueError as error:
        fields = error
    if isinstance(fields, dict) and VERSION_FIELD in fields:
        versions.append(fields[VERSION_FIELD])
    if not versions:
        return None
    if not isinstance(fields, dict):
        raise _bad(f"has the header {HEADER} but is not a JSON object. Drop the header for a file")
    for version in versions:
        if version not in (1, "1", b"1") or version is True:
            raise _bad(f"is of version {version!r:.40}. Send version 1, or upgrade streamjury")
    return _unwrap(fields)


def _unwrap(fields: dict[str, Any]) -> Envelope:
    match [(name, fields[name]) for name in _HOLDERS if fields.get(name) is not None]:
        case [("content", str(text))]:
            return Envelope(fields, text, None)
        case [("reference", str(reference))]:
            return Envelope(fields, b"", reference)
        case [("content_base64", str(encoded))]:
            try:
                # The base64 command and MIME break lines.
                content = binascii.a2b_base64("".join(encoded.split()), strict_mode=True)
            except ValueError as error:
                raise _bad(f"has bad content_base64 ({error}). Use standard base64") from None
            return Envelope(fields, content, None)
    raise _bad(f"must have exactly one of {', '.join(_HOLDERS)}, as a string")


def _bad(problem: str) -> Refusal:
    return Refusal("bad_envelope", f"The envelope {problem}.")
