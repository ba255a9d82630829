"""The fixed codes of dead letters and notices. The schemas and the docs are tested against them."""

from typing import Literal, TypeAlias, get_args

Reason: TypeAlias = Literal[
    "empty",
    "no_text",
    "bad_encoding",
    "corrupt",
    "unknown_format",
    "encrypted",
    "scanned",
    "too_large",
    "too_deep",
    "too_many_pages",
    "timeout",
    "out_of_memory",
    "crashed",
    "bad_envelope",
    "forbidden_reference",
    "missing_reference",
    "bad_framing",
]
NoticeKind: TypeAlias = Literal[
    "tombstone", "delete", "like", "repost", "limit", "media_only", "other"
]

REASONS: tuple[Reason, ...] = get_args(Reason)
NOTICE_KINDS: tuple[NoticeKind, ...] = get_args(NoticeKind)
