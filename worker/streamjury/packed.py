"""Many strings of bytes in one buffer: how a batch travels, with no Python object for each."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, starmap
from typing import Any, Self

import numpy as np

from streamjury.kernels import Array, inlined, kernel

NULL = -1


class Packed(Sequence[Any]):
    """A row of `spans` is an item's start and end in `buffer`, or NULL twice for None.

    Both arrays are writable and contiguous, as a kernel is compiled anew for any other kind.
    """

    __slots__ = ("buffer", "spans")

    def __init__(self, buffer: Array, spans: Array) -> None:
        self.buffer, self.spans = buffer, spans

    @classmethod
    def of(cls, items: Iterable[bytes | None]) -> Self:
        listed = list(items)
        lengths = np.array([NULL if it is None else len(it) for it in listed], np.int64)
        return cls(as_buffer(filter(None, listed)), end_to_end(lengths))

    @classmethod
    def absent(cls, count: int) -> Self:
        """So many times None."""
        return cls(np.empty(0, np.uint8), np.full((count, 2), NULL))

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, row: Any) -> Any:
        if isinstance(row, slice):
            return self.select(row)
        start, end = self.spans[row].tolist()
        return None if start == NULL else self._item(self.buffer.data[start:end])

    def __iter__(self) -> Iterator[Any]:
        item, data = self._item, self.buffer.data
        return (None if a == NULL else item(data[a:b]) for a, b in self.spans.tolist())

    @staticmethod
    def _item(data: memoryview) -> Any:
        return data.tobytes()

    @property
    def arrays(self) -> tuple[Array, Array]:
        """As a kernel takes it."""
        return self.buffer, self.spans

    @property
    def lengths(self) -> Array:
        return self.spans[:, 1] - self.spans[:, 0]

    @property
    def present(self) -> Array:
        return self.spans[:, 0] != NULL

    def select(self, rows: Any) -> Self:
        """The items at these positions, or in this slice."""
        spans = self.spans[rows] if isinstance(rows, slice) else self.spans.take(rows, 0)
        return type(self)(self.buffer, np.ascontiguousarray(spans))

    def parts(self, size: int) -> list[slice]:
        """Slices that together hold every item, and each about so many bytes."""
        part_of = (self.lengths + 1).cumsum() // size
        cuts = [0, *((part_of[1:] != part_of[:-1]).nonzero()[0] + 1).tolist(), len(self)]
        return list(starmap(slice, pairwise(cuts))) if self else []

    def compacted(self, end: bytes = b"") -> Self:
        """A copy whose buffer holds only the items, in order, each with `end` after it."""
        return type(self)(*_compacted(self.buffer, self.spans, as_buffer([end])))

    def replace(self, rows: Any, items: "Packed") -> Self:
        """A copy with these items in those rows."""
        spans = self.spans.copy()
        spans[rows] = np.where(items.spans == NULL, NULL, items.spans + len(self.buffer))
        return type(self)(np.concatenate([self.buffer, items.buffer]), spans)


def as_buffer(pieces: Iterable[Any]) -> Array:
    return np.frombuffer(bytearray().join(pieces), np.uint8)


@inlined
def copy(source: Array, start: int, end: int, target: Array, at: int) -> int:
    """Gives the place after the copy."""
    for step in range(np.uint64(end - start)):
        target[np.uint64(at) + step] = source[np.uint64(start) + step]
    return at + end - start


@inlined
def sizes_within(spans: Array, limit: int) -> tuple[int, int]:
    """Of the items that are no longer than `limit`: their total length, and the greatest."""
    total = longest = 0
    for row in range(len(spans)):
        length = spans[row, 1] - spans[row, 0]
        if length <= limit:
            total, longest = total + length, max(longest, length)
    return total, longest


@kernel
def end_to_end(lengths: Array) -> Array:
    """The spans of items of these lengths."""
    spans, at = np.full((len(lengths), 2), NULL), 0
    for row, length in enumerate(lengths):
        if length != NULL:
            spans[row, 0], spans[row, 1] = at, at + length
            at += length
    return spans


@kernel
def _compacted(source: Array, spans: Array, end: Array) -> tuple[Array, Array]:
    moved = end_to_end(spans[:, 1] - spans[:, 0] + len(end))
    buffer = np.empty(moved[-1, 1] if len(moved) else 0, np.uint8)
    for row in range(len(spans)):
        after = copy(source, spans[row, 0], spans[row, 1], buffer, moved[row, 0])
        copy(end, 0, len(end), buffer, after)
    return buffer, moved
