"""A tape of where JSON's names and values are. It takes only what is plainly right."""

from typing import Any

import numpy as np

from streamjury.intake.skimming.utf8 import REFUSED, past_character, write_character
from streamjury.kernels import Array, inlined, item, step
from streamjury.packed import as_buffer, copy
from streamjury.text.scanning import find_byte, scanner

# A row of the tape is a kind, a depth, a start and an end. A string's are inside its quotes.
NAME, STRING, INTEGER, NUMBER, TRUTH, NULL, NESTED = range(7)
DEEPEST = 60
_LONGEST_NUMBER = 40
_QUOTE, _BACKSLASH = ord('"'), ord("\\")


def _table(pairs: dict[str, int], default: int) -> Array:
    return np.array([pairs.get(chr(byte), default) for byte in range(256)], np.int8)


_ESCAPES = _table(dict(zip('"\\/nrt', b'"\\/\n\r\t', strict=True)), REFUSED)
_HEX = _table({digit: int(digit, 16) for digit in "0123456789abcdefABCDEF"}, REFUSED)
_TRUE, _FALSE, _NULL = (as_buffer([word]) for word in (b"true", b"false", b"null"))


@step
def record(json: Array, at: int, end: int, tape: Array) -> int:
    """Fill the tape, which has a row for each byte, and give its length; or REFUSED."""
    count = depth = objects = 0  # a bit of `objects` for each level says whether it is one
    named = False
    while True:
        at = _past_space(json, at, end)
        if at == end:
            return REFUSED
        byte, is_name = item(json, at), objects & 1 == 1 and not named
        kind, after = _value(json, at, end)
        if after == REFUSED or (is_name and kind != STRING):
            return REFUSED
        quoted, row = kind == STRING, np.uint64(count)
        tape[row, 0], tape[row, 1] = NAME if is_name else kind, depth
        tape[row, 2], tape[row, 3] = at + quoted, after - quoted
        count, named, at = count + 1, is_name, _past_space(json, after, end)
        if kind == NESTED:
            depth, objects = depth + 1, objects << 1 | (byte == ord("{"))
            if depth > DEEPEST:
                return REFUSED
            if at == end or item(json, at) != byte + 2:
                continue
        while not named and depth and at < end and item(json, at) == (125 if objects & 1 else 93):
            depth, objects, at = depth - 1, objects >> 1, _past_space(json, at + 1, end)
        if not depth:
            return count if at == end else REFUSED
        if at == end or item(json, at) != (ord(":") if named else ord(",")):
            return REFUSED
        at += 1


@step
def unescape(json: Array, at: int, end: int, target: Array, out: int) -> int:
    """Write a string that is on the tape as UTF-8, and give the place after it."""
    while True:
        stop = find_byte(json, _BACKSLASH, at, end)
        out = copy(json, at, stop, target, out)
        if stop == end:
            return out
        point, at = _escaped(json, stop + 1, end)
        out = write_character(point, target, out)


@inlined
def _past_space(json: Array, at: int, end: int) -> int:
    while at < end and item(json, at) <= 32 and 1 << item(json, at) & 0x100002600:
        at += 1
    return at


@inlined
def _value(json: Array, at: int, end: int) -> tuple[int, int]:
    """The kind of what starts here, and where it ends. An object or array ends at its bracket."""
    byte = item(json, at)
    if byte == _QUOTE:
        return STRING, _past_string(json, at + 1, end)
    if byte == ord("{") or byte == ord("["):
        return NESTED, at + 1
    if byte == ord("n"):
        return NULL, past_word(json, at, end, _NULL)
    if byte == ord("t") or byte == ord("f"):
        return TRUTH, past_word(json, at, end, _TRUE if byte == ord("t") else _FALSE)
    return _number(json, at, end)


@inlined
def _past_string(json: Array, at: int, end: int) -> int:
    while 0 <= at < end:
        at = min(_find_special(json, _QUOTE, at, end), end - 1)
        byte = item(json, at)
        if byte == _QUOTE:
            return at + 1
        if byte == _BACKSLASH:
            point, after = _escaped(json, at + 1, end)
            at = REFUSED if point == REFUSED else after
        else:
            at = past_character(json, at, end)
    return REFUSED


@scanner
def _find_special(byte: Any, quote: int) -> Any:
    return (byte == quote) | (byte == _BACKSLASH) | (byte < 32) | (byte > 127)


@step
def _escaped(json: Array, at: int, end: int) -> tuple[int, int]:
    """The character after a backslash, and its end. Rare controls and half an emoji are REFUSED."""
    if at < end and json[at] != ord("u"):
        return np.int64(_ESCAPES[json[at]]), at + 1  # type: ignore[return-value]
    unit = _code_unit(json, at, end)
    if unit >> 10 == 0x36 and at + 6 < end and json[at + 5] == _BACKSLASH:
        low = _code_unit(json, at + 6, end)
        if low >> 10 == 0x37:
            return 0x10000 + ((unit & 0x3FF) << 10 | low & 0x3FF), at + 11
    return REFUSED if unit < 32 or unit >> 11 == 0x1B else unit, at + 5


@inlined
def _code_unit(json: Array, at: int, end: int) -> int:
    """Negative unless there is a `u` and four hexadecimal digits."""
    if at + 5 > end or json[at] != ord("u"):
        return REFUSED
    unit = 0
    for place in range(at + 1, at + 5):
        unit = unit << 4 | _HEX[json[place]]
    return unit


@inlined
def past_word(json: Array, at: int, end: int, word: Array) -> int:
    for letter in word:
        if at == end or json[at] != letter:
            return REFUSED
        at += 1
    return at


@step
def _number(json: Array, start: int, end: int) -> tuple[int, int]:
    """One with an exponent is left to the parsers: its `e` is met where a comma should be."""
    digits = start + (json[start] == ord("-"))
    at = point = _past_digits(json, digits, end)
    if at < end and json[at] == ord("."):
        at = _past_digits(json, at + 1, end)
    padded = point - digits > 1 and json[digits] == ord("0")
    if point == digits or at == point + 1 or padded or at - start > _LONGEST_NUMBER:
        return NUMBER, REFUSED
    return INTEGER if digits == start and at == point else NUMBER, at


@inlined
def _past_digits(json: Array, at: int, end: int) -> int:
    while at < end and ord("0") <= item(json, at) <= ord("9"):
        at += 1
    return at
