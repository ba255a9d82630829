"""The dead letter: why a message has no verdict, and all that is needed to send it again."""

from base64 import b64encode
from typing import Any

import orjson

from streamjury.intake.readings import Refusal, Source
from streamjury.stream.wire.records import Record

# Dead letters outlive the release that wrote them. Add fields freely; change one only with this.
VERSION = 1
DETAIL_CHARACTERS = 500


def dead_letter(
    pipeline: str, record: Record, source: Source, refusal: Refusal, room: int
) -> tuple[bytes | None, bytes]:
    """A key and a value that fit in `room` bytes. What has to be left out is found at `source`."""
    key = record.key
    letter: dict[str, Any] = {
        "version": VERSION,
        "reason": refusal.reason,
        "detail": refusal.detail[:DETAIL_CHARACTERS].encode(errors="replace").decode(),
        "pipeline": pipeline,
        "source": source,
        "timestamp": record.timestamp,
        "key": _base64(key),
        "headers": [{"name": name, "value": _base64(value)} for name, value in record.headers],
        "value": _base64(record.value),
    }
    for part in ("value", "headers", "key", "detail"):
        written = orjson.dumps(letter)
        if len(written) + len(key or b"") <= room:
            return key, written
        del letter[part]
        letter.setdefault("omitted", []).append(part)
        if part == "key":
            key = None
    return None, orjson.dumps(letter)


def _base64(raw: bytes | None) -> str | None:
    return None if raw is None else b64encode(raw).decode()
