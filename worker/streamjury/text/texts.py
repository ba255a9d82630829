"""A batch of texts as UTF-8, and in the normal form that the tokeniser reads."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import Self

import numpy as np

from streamjury.kernels import Array, inlined, item, kernel
from streamjury.packed import Packed, as_buffer, end_to_end
from streamjury.text.scanning import find_above

LAST_ASCII, ELLIPSIS, _NO_BREAK_SPACE = 0x7F, 0x2026, 0xA0
# Blocks that NFKC leaves alone: kana, ideographs, Hangul syllables, flags and emoji.
_SETTLED = [
    (0x3041, 0x3096),
    (0x30A1, 0x30FC),
    (0x4E00, 0x9FFF),
    (0xAC00, 0xD7A3),
    (0xFE0F, 0xFE0F),
    (0xFFFD, 0xFFFD),
    (0x1F1E6, 0x1F1FF),
    (0x1F300, 0x1FAFF),
]
_LOOKED_UP = 0x3040
_HANGUL_LETTERS = slice(0x1100, 0x1200)
# Any long run of combining marks is inside one of these.
_HEAP = re.compile(r"[\u0300-\U0001ffff][\W\uff9e\uff9f]{200,}")


class Texts(Packed):
    """Gives each item as a str. The kernels trust that it is UTF-8; half an emoji may be in it."""

    __slots__ = ()

    @classmethod
    def encode(cls, texts: Sequence[str]) -> Self:
        if type(texts) is cls:
            return texts
        try:
            encoded = [*map(str.encode, texts)]  # an argument would slow each call
        except UnicodeEncodeError:
            encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return cls(as_buffer(encoded), end_to_end(lengths))

    @staticmethod
    def _item(data: memoryview) -> str:
        return str(data, "utf-8", "surrogatepass")

    def normalised(self) -> Self:
        """In NFKC, but for the two commonest cases, which `fold` reads the same as they are."""
        rows = unsettled(self.buffer, self.spans, settled_characters())
        if rows is None:
            return self
        # These texts may be a small part of their buffer, and only they are to be copied.
        return self.compacted().replace(rows, self.encode(normalise(self.select(rows))))


def normalise(texts: Sequence[str]) -> list[str]:
    """In NFKC. By the sentence, so that one odd character does not slow a whole document."""
    return [". ".join(map(_normal, text.split(". "))) for text in texts]


def _normal(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", _HEAP.sub(_in_order, text))


def _in_order(heap: re.Match[str]) -> str:
    """Its NFKD. Python sorts marks by insertion, which takes minutes on a megabyte of them."""
    parts = "".join(unicodedata.normalize("NFKD", char) for char in heap[0])
    runs = groupby(parts, lambda char: unicodedata.combining(char) > 0)
    return "".join(char for _, run in runs for char in sorted(run, key=unicodedata.combining))


@inlined
def code_point(buffer: Array, at: int) -> tuple[int, int]:
    """The character that starts at a byte above 127, and where the next one starts."""
    lead = np.int64(item(buffer, at))
    more = 1 + (lead >= 0xE0) + (lead >= 0xF0)
    point = lead & 0x3F >> more
    for place in range(at + 1, at + 1 + more):
        point = point << 6 | item(buffer, place) & 0x3F
    return point, at + 1 + more  # type: ignore[return-value]


@cache
def settled_characters() -> Array:
    """Whether NFKC leaves a character as it is, whatever stands before it."""
    settled = np.zeros(_SETTLED[-1][1] + 2, np.uint8)
    settled[:_LOOKED_UP] = [
        unicodedata.is_normalized("NFKC", char) and unicodedata.category(char)[0] != "M"
        for char in map(chr, range(_LOOKED_UP))
    ]
    for low, high in _SETTLED:
        settled[low : high + 1] = True
    settled[_HANGUL_LETTERS], settled[[ELLIPSIS, _NO_BREAK_SPACE]] = False, True
    return settled


@kernel
def unsettled(buffer: Array, spans: Array, settled: Array) -> Array | None:
    """The rows that need normalising. None is quicker to hand back than an empty array."""
    rows, count = np.empty(len(spans), np.int64), 0
    for row in range(len(spans)):
        at, end = spans[row, 0], spans[row, 1]
        while True:
            at = find_above(buffer, LAST_ASCII, at, end)
            if at == end:
                break
            point, at = code_point(buffer, at)
            if not settled[min(point, len(settled) - 1)]:
                rows[count], count = row, count + 1
                break
    return rows[:count] if count else None
