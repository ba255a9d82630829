"""The first pass of the tokeniser: each character's class and its plain, lower-case form."""

import unicodedata
from functools import cache
from typing import Any

import numpy as np

from streamjury.kernels import Array, inlined, item, kernel, step
from streamjury.packed import copy
from streamjury.text.marks import FIELD
from streamjury.text.scanning import find_above
from streamjury.text.texts import ELLIPSIS, LAST_ASCII, code_point

# Classes from DIGIT up are the ones that words are made of.
INVISIBLE, SPACE, PUNCTUATION, PICTURE, IDEOGRAPH, FIELD_MARK, DIGIT, LOWER, UPPER = range(9)

END = -1

_TABLE_SIZE = 0x20000
CLASS_BITS = 4
_CLASS_MASK = (1 << CLASS_BITS) - 1
_CLOSING = END << CLASS_BITS | SPACE
_CASED_BELOW = 0x2000
_BY_CATEGORY = {"Lu": UPPER, "Lt": UPPER, "Cf": INVISIBLE, "Cs": INVISIBLE, "Me": INVISIBLE}
_BY_GROUP = {"L": LOWER, "M": LOWER, "N": DIGIT, "Z": SPACE, "C": SPACE}
_BY_RANGE = [
    (0x0300, 0x036F, INVISIBLE),  # accents left over after composition
    (0x2300, 0x23FF, PICTURE),
    (0x2600, 0x27BF, PICTURE),
    (0x2B00, 0x2BFF, PICTURE),
    (0x3040, 0x9FFF, IDEOGRAPH),  # written without spaces, so each one is a word
    (0xFE00, 0xFE0F, INVISIBLE),  # variation selectors
    (0xFFFD, 0xFFFD, INVISIBLE),  # what is left of half an emoji
    (0x1F000, 0x1FAFF, PICTURE),
    (0x1F3FB, 0x1F3FF, INVISIBLE),  # skin tones
    (0x1FFFF, 0x1FFFF, INVISIBLE),  # stands for every code point past the table
]
_ALIKE = {"‘": "'", "’": "'", "ʼ": "'", "`": "'", "“": '"', "”": '"', "«": '"', "»": '"', "ñ": "ñ"}


@cache
def character_table() -> Array:
    """For each code point, its plain form and its class in one integer."""
    classes = np.full(_TABLE_SIZE, LOWER, np.int32)
    for first, last in ((0, 0x3040), (0xD800, 0xE000), (0xFB00, 0x10000)):
        categories = map(unicodedata.category, map(chr, range(first, last)))
        classes[first:last] = [
            _BY_CATEGORY.get(name, _BY_GROUP.get(name[0], PUNCTUATION)) for name in categories
        ]
    for first, last, value in _BY_RANGE:
        classes[first : last + 1] = value
    classes[ord(FIELD)] = FIELD_MARK

    plain = np.arange(_TABLE_SIZE, dtype=np.int32)
    plain[:_CASED_BELOW] = [_without_accent(chr(point)) for point in range(_CASED_BELOW)]
    for char, alike in _ALIKE.items():
        plain[[ord(char), ord(char.upper())]] = ord(alike)
    return plain << CLASS_BITS | classes


def _without_accent(char: str) -> int:
    lower = char.lower()[0]
    parts = unicodedata.normalize("NFD", lower)
    return ord(parts[0] if all("\u0300" <= mark <= "\u036f" for mark in parts[1:]) else lower)


@step
def fold(buffer: Array, spans: Array, table: Array, written: Array, folded: Array, out: int) -> int:
    """Decode UTF-8 and drop what is invisible. Fills both arrays from `out` to what it gives.

    Each text is closed by a space whose plain form is END, and one stands before the first. So
    the later passes may look one step past a text.
    """
    written[out], folded[out], out = ord(" "), _CLOSING, out + 1
    for text in range(len(spans)):
        at, end = spans[text, 0], spans[text, 1]
        while at < end:
            # Nothing in ASCII is invisible, so no step waits for the one before it.
            stop = find_above(buffer, LAST_ASCII, at, end)
            for place in range(stop - at):
                folded[np.uint64(out + place)] = table[item(buffer, at + place)]
            at, out = stop, copy(buffer, at, stop, written, out)
            while at < end and item(buffer, at) > LAST_ASCII:
                point, at = code_point(buffer, at)
                if point == ELLIPSIS:
                    point = ord(".")
                    for _ in range(2):
                        out = _put(point, table, written, folded, out)
                out = _put(point, table, written, folded, out)
        written[out], folded[out], out = ord(" "), _CLOSING, out + 1
    return out


@inlined
def _put(point: Any, table: Array, written: Array, folded: Array, out: int) -> int:
    entry = item(table, min(point, _TABLE_SIZE - 1))
    written[np.uint64(out)], folded[np.uint64(out)] = point, entry
    return out + (entry & _CLASS_MASK != INVISIBLE)


@kernel
def part_classes(folded: Array) -> Array:
    """Give the classes, and leave the plain forms in `folded`."""
    classes = np.empty(len(folded), np.uint8)
    for at in range(len(folded)):
        classes[at], folded[at] = folded[at] & _CLASS_MASK, folded[at] >> CLASS_BITS
    return classes
