"""Reads the plainest documents in a kernel, as `extract` would: JSON, and prose in UTF-8."""

import numpy as np

from streamjury.intake import json_tape as tapes
from streamjury.intake.columns import Messages, Readings
from streamjury.intake.envelopes import HEADER, VERSION_FIELD
from streamjury.intake.json_tape import REFUSED, has_ink, is_ink, name_key, past_character
from streamjury.intake.options import Fields, IntakeOptions
from streamjury.intake.outline import LONGEST_NAME
from streamjury.intake.skim_tweets import name_keys
from streamjury.kernels import Array, inlined, item, kernel, step
from streamjury.packed import NULL, Packed, copy
from streamjury.text.marks import FIELD
from streamjury.text.texts import Texts

_MARK, _SPACE = ord(FIELD), ord(" ")
_EXACT_DIGITS = 15
_FORMATS = np.array([{"format": "text"}, {"format": "json"}])
_MAY_OPEN_A_FORMAT = np.isin(np.arange(256), list(b'"<%\xef'))
_TYPED = np.isin(np.arange(256), [*b"\t\n\r", *range(32, 127)])


class DocumentSkimmer:
    def __init__(self, options: IntakeOptions) -> None:
        limits = options.limits
        longest = min(limits.document_bytes, limits.characters) if options.fields == Fields() else 0
        self._rules = longest, limits.depth, name_keys([VERSION_FIELD])[0]
        self(Messages(Packed.of([])))  # compiles the kernel now, and not in the middle of a stream

    def __call__(self, messages: Messages) -> Readings:
        readings, values = Readings.unread(len(messages)), messages.values
        buffer, spans, is_json = _skim(values.buffer, values.spans, *self._rules)
        readings.texts = Texts(buffer, spans)
        readings.texts.spans[messages.with_header(HEADER)] = NULL
        rows = np.flatnonzero(readings.texts.present)
        readings.extras = dict(zip(rows.tolist(), _FORMATS[is_json[rows]], strict=True))
        return readings


@kernel
def _skim(buffer: Array, spans: Array, limit: int, depth: int, envelope: int) -> tuple[Array, ...]:
    size = longest = 0
    for row in range(len(spans)):
        length = spans[row, 1] - spans[row, 0]
        if length <= limit:
            size, longest = size + length, max(longest, length)
    out, tape = np.empty(size, np.uint8), np.empty((longest, 4), np.int64)
    texts, is_json, at = np.full((len(spans), 2), NULL), np.zeros(len(spans), np.uint8), 0
    for row in range(len(spans)):
        start, end = spans[row, 0], spans[row, 1]
        if not 0 < end - start <= limit:
            continue
        is_json[row] = buffer[start] == ord("{") or buffer[start] == ord("[")
        if is_json[row]:
            count = tapes.record(buffer, start, end, tape)
            after = _outline(buffer, tape[: max(count, 0)], depth, envelope, out, at)
        else:
            after = copy(buffer, start, end, out, at) if _is_prose(buffer, start, end) else REFUSED
        if after != REFUSED:
            texts[row, 0], texts[row, 1], at = at, after, after
    return out[:at], texts, is_json


@step
def _is_prose(text: Array, start: int, end: int) -> bool:
    """Several words, with no control character, and nothing that could be a PDF's or GIF's mark."""
    if not is_ink(text[start]) or _MAY_OPEN_A_FORMAT[text[start]]:
        return False
    at = start
    while at < end and text[at] > _SPACE:
        at += 1
    if not has_ink(text, at, end) or (at - start >= 6 and text[start + 3] == ord("8")):
        return False
    at = start
    while 0 <= at < end:
        if item(text, at) == ord("%") and at + 1 < end and text[at + 1] == ord("P"):
            return False
        at = at + 1 if _TYPED[item(text, at)] else past_character(text, at, end)
    return at == end


@step
def _outline(json: Array, tape: Array, depth: int, envelope: int, out: Array, at: int) -> int:
    has_values = False
    for row in range(len(tape)):
        kind, level, start, end = tape[row, 0], tape[row, 1], tape[row, 2], tape[row, 3]
        if kind == tapes.NESTED and level >= depth:
            return REFUSED
        if kind == tapes.NESTED or kind == tapes.NULL or start == end:
            continue
        if kind == tapes.NAME:
            out[at], after = _MARK, tapes.unescape(json, start, end, out, at + 1)
            if name_key(out, at + 1, after) == envelope or not _make_one_word(out, at + 1, after):
                return REFUSED
        elif kind == tapes.STRING:
            after = tapes.unescape(json, start, end, out, at)
        elif kind == tapes.TRUTH or _is_as_python_writes_it(json, start, end):
            after = copy(json, start, end, out, at)
        else:
            return REFUSED
        has_values = has_values or (kind != tapes.NAME and has_ink(out, at, after))
        out[after], at = _SPACE, after + 1
    return at if has_values else REFUSED


@inlined
def _make_one_word(text: Array, start: int, end: int) -> bool:
    """Join a name's words. False if it holds other white space than single spaces between them."""
    for at in range(start, end):
        if text[at] == _SPACE and start < at < end - 1 and text[at + 1] != _SPACE:
            text[at] = ord("_")
        elif not is_ink(text[at]) and text[at] & 0xC0 != 0x80:
            return False
    return end - start <= LONGEST_NAME


@step
def _is_as_python_writes_it(json: Array, start: int, end: int) -> bool:
    """Not so for -0, 1.50, 0.00001, or more digits than a float keeps."""
    first = point = start + (json[start] == ord("-"))
    while point < end and json[point] != ord("."):
        point += 1
    if point == end:
        return end - first <= 18 and (first == start or json[first] != ord("0"))
    lead = point + 1
    while json[first] == ord("0") and lead < end and json[lead] == ord("0"):
        lead += 1
    padded = json[end - 1] == ord("0") and end - point > 2
    return end - first - 1 <= _EXACT_DIGITS and lead - point <= 4 and not padded
