"""The first pass of the tokeniser: each character's class and its plain, lower-case form."""

import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

from streamjury.kernels import Array, kernel
from streamjury.text.marks import FIELD

# Classes from DIGIT up are the ones that words are made of.
INVISIBLE, SPACE, PUNCTUATION, PICTURE, IDEOGRAPH, FIELD_MARK, DIGIT, LOWER, UPPER = range(9)

_TABLE_SIZE = 0x20000
CLASS_BITS = 4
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


def normalise(texts: Sequence[str]) -> list[str]:
    """An ellipsis is all that most tweets need changed, and it would send them the slow way."""
    return [
        text if text.isascii() else unicodedata.normalize("NFKC", text.replace("…", "..."))
        for text in texts
    ]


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


@kernel
def fold(
    points: Array, bounds: Array, table: Array, prefix: Array
) -> tuple[Array, Array, Array, Array]:
    """Drop what is invisible. Gives the characters as written, plain, their classes and bounds.

    A space stands on both sides of each text, so the later passes may look one step past it.
    """
    size = len(prefix) + len(points) + len(bounds)
    written = np.empty(size, np.int32)
    plain = np.empty(size, np.int32)
    classes = np.empty(size, np.uint8)
    folded_bounds = np.empty_like(bounds)
    for out in range(len(prefix)):
        written[out] = plain[out] = prefix[out]
    out = len(prefix)
    for text in range(len(bounds)):
        written[out], plain[out], classes[out] = ord(" "), ord(" "), SPACE
        out += 1
        folded_bounds[text] = out
        if text + 1 == len(bounds):
            break
        for point in points[bounds[text] : bounds[text + 1]]:
            entry = table[min(point, _TABLE_SIZE - 1)]
            written[out] = point
            plain[out] = entry >> CLASS_BITS
            classes[out] = entry & ((1 << CLASS_BITS) - 1)
            out += entry & ((1 << CLASS_BITS) - 1) != INVISIBLE
    return written, plain, classes, folded_bounds
