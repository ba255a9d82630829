"""Many strings of bytes in one buffer: how a batch travels, with no Python object for each."""

from collections.abc import Iterable, Iterator, Sequence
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
    def repeating(cls, item: bytes | None, count: int) -> Self:
        spans = np.empty((count, 2), np.int64)
        spans[:] = NULL if item is None else (0, len(item))
        return cls(as_buffer([item or b""]), spans)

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
    def lengths(self) -> Array:
        return self.spans[:, 1] - self.spans[:, 0]

    @property
    def present(self) -> Array:
        return self.spans[:, 0] != NULL

    def select(self, rows: Any) -> Self:
        return type(self)(self.buffer, np.ascontiguousarray(self.spans[rows]))

    def replace(self, rows: Any, items: "Packed") -> Self:
        """A copy with these items in those rows."""
        spans = self.spans.copy()
        spans[rows] = np.where(items.spans == NULL, NULL, items.spans + len(self.buffer))
        return type(self)(np.concatenate([self.buffer, items.buffer]), spans)


def as_buffer(pieces: Iterable[Any]) -> Array:
    return np.frombuffer(bytearray().join(pieces), np.uint8)


def side_by_side(*columns: Packed | bytes) -> Packed:
    """For each row, its items joined, end to end in the buffer. Bytes go into every row."""
    count = next(len(column) for column in columns if isinstance(column, Packed))
    filled = [Packed.repeating(it, count) if isinstance(it, bytes) else it for it in columns]
    spans = end_to_end(sum((column.lengths for column in filled), np.zeros(count, np.int64)))
    buffer, places = np.empty(spans[-1, 1] if count else 0, np.uint8), spans[:, 0].copy()
    for column in filled:
        _append(buffer, places, column.buffer, column.spans)
    return Packed(buffer, spans)


def decimals(numbers: Array) -> Packed:
    """The digits of numbers that are not negative."""
    return Packed(*_decimals(np.ascontiguousarray(numbers, np.int64)))


@inlined
def copy(source: Array, start: int, end: int, target: Array, at: int) -> int:
    """Gives the place after the copy."""
    for step in range(np.uint64(end - start)):
        target[np.uint64(at) + step] = source[np.uint64(start) + step]
    return at + end - start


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
def _append(buffer: Array, places: Array, source: Array, spans: Array) -> None:
    for row in range(len(spans)):
        places[row] = copy(source, spans[row, 0], spans[row, 1], buffer, places[row])


@kernel
def _decimals(numbers: Array) -> tuple[Array, Array]:
    buffer, spans = np.empty(20 * len(numbers), np.uint8), np.empty((len(numbers), 2), np.int64)
    ten, at = np.uint64(10), len(buffer)
    for row in range(len(numbers)):
        left, spans[row, 1] = np.uint64(numbers[row]), at
        while left or at == spans[row, 1]:
            at -= 1
            buffer[at], left = ord("0") + np.uint8(left % ten), left // ten
        spans[row, 0] = at
    return buffer, spans
