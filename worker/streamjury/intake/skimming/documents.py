"""The plainest documents: JSON, XML and prose, in UTF-8."""

import numpy as np

from streamjury.intake.columns import Messages, Readings, as_fields
from streamjury.intake.envelopes import HEADER, VERSION_FIELD
from streamjury.intake.options import Fields, IntakeOptions
from streamjury.intake.skimming import json_tape as tapes
from streamjury.intake.skimming.json_outline import json_outline
from streamjury.intake.skimming.names import name_keys
from streamjury.intake.skimming.utf8 import REFUSED, has_ink, is_ink, past_character
from streamjury.intake.skimming.xml_check import malformed
from streamjury.intake.skimming.xml_outline import DECLARATIONS, xml_outline
from streamjury.kernels import Array, item, kernel, step
from streamjury.packed import NULL, Packed, copy, sizes_within
from streamjury.text.texts import Texts

_TEXT, _JSON, _XML = range(3)
_EXTRAS = [as_fields({"format": name}) for name in ("text", "json", "xml")]
_MAY_OPEN_A_FORMAT = np.isin(np.arange(256), list(b'"%\xef'))
_TYPED = np.isin(np.arange(256), [*b"\t\n\r", *range(32, 127)])


class DocumentSkimmer:
    def __init__(self, options: IntakeOptions) -> None:
        limits = options.limits
        longest = min(limits.document_bytes, limits.characters) if options.fields == Fields() else 0
        keys = name_keys([VERSION_FIELD])[0], name_keys(DECLARATIONS)
        self._rules = longest, min(limits.depth, tapes.DEEPEST), *keys
        self._extras = Packed.of(_EXTRAS)
        self(Messages(Packed.of([])))  # compiles the kernel now, and not in the middle of a stream

    def __call__(self, messages: Messages) -> Readings:
        readings, values = Readings.unread(len(messages)), messages.values
        buffer, spans, formats = _skim(values.buffer, values.spans, *self._rules)
        readings.texts = texts = Texts(buffer, spans)
        spans[messages.with_header(HEADER)] = NULL
        if len(rows := np.flatnonzero(texts.present & (formats == _XML))):
            spans[rows[malformed(values.select(rows))]] = NULL
        readings.extras = self._extras.select(formats)
        return readings


@kernel
def _skim(
    buffer: Array, spans: Array, limit: int, depth: int, envelope: int, declarations: Array
) -> tuple[Array, Array, Array]:
    """The texts' buffer and spans, and their formats."""
    size, longest = sizes_within(spans, limit)
    # An outline is shorter than its document, but one that is malformed may give a longer one.
    out, tape = np.empty(2 * size, np.uint8), np.empty((max(longest, depth), 4), np.int64)
    owners, seen = np.empty(depth, np.int64), np.empty(longest, np.int64)
    texts, formats, at = np.full((len(spans), 2), NULL), np.zeros(len(spans), np.uint8), 0
    for row in range(len(spans)):
        start, end = spans[row, 0], spans[row, 1]
        if not 0 < end - start <= limit:
            continue
        if buffer[start] == ord("{") or buffer[start] == ord("["):
            rows = tape[: max(tapes.record(buffer, start, end, tape), 0)]
            formats[row], after = _JSON, json_outline(buffer, rows, envelope, owners, seen, out, at)
        elif buffer[start] == ord("<"):
            formats[row], tags = _XML, tape[:depth]
            after = xml_outline(buffer, start, end, declarations, tags, out, at)
        else:
            after = copy(buffer, start, end, out, at) if _is_prose(buffer, start, end) else REFUSED
        if after != REFUSED:
            texts[row, 0], texts[row, 1], at = at, after, after
    return out[:at], texts, formats


@step
def _is_prose(text: Array, start: int, end: int) -> bool:
    """Several words, with no control character, and nothing that could be a PDF's or GIF's mark."""
    if not is_ink(text[start]) or _MAY_OPEN_A_FORMAT[text[start]]:
        return False
    at = start
    while at < end and text[at] > ord(" "):
        at += 1
    if not has_ink(text, at, end) or (at - start >= 6 and text[start + 3] == ord("8")):
        return False
    at = start
    while 0 <= at < end:
        if item(text, at) == ord("%") and at + 1 < end and text[at + 1] == ord("P"):
            return False
        at = at + 1 if _TYPED[item(text, at)] else past_character(text, at, end)
    return at == end
