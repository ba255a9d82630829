"""Kafka's records, read out of their stored batches by a kernel."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from streamjury.intake.columns import Messages
from streamjury.intake.readings import Headers
from streamjury.kernels import Array, inlined, kernel
from streamjury.packed import NULL, Packed, as_buffer
from streamjury.stream.wire.fields import (
    HEAD_BYTES,
    LOG_APPEND_TIME,
    big_endian,
    read_bytes,
    read_varint,
)
from streamjury.stream.wire.headers import carrying, read_headers

# The columns of the table. Each of the last three is followed by its end.
_OFFSET, _TIMESTAMP, _START, _KEY, _VALUE, _HEADERS, _WIDTH = 0, 1, 2, 3, 5, 7, 9


class Record(NamedTuple):
    offset: int
    timestamp: int | None
    key: bytes | None
    value: bytes | None
    headers: Headers


class Records(Messages):
    """A `Record` is made only for a message that is looked at alone."""

    def __init__(self, buffer: Array, table: Array) -> None:
        self._buffer, self._table = buffer, table
        self.offsets, self.timestamps = table[:, _OFFSET], table[:, _TIMESTAMP]

    @classmethod
    def unpack(cls, batches: Sequence[Any], first: int = 0) -> "Records":
        """The records from the offset `first` on, of batches that are not compressed.

        Raises ValueError if one is malformed.
        """
        packed = Packed.of(batches)
        return cls(packed.buffer, _unpack(packed.buffer, packed.spans, first))

    @classmethod
    def joined(cls, parts: Sequence["Records"]) -> "Records":
        parts = [part for part in parts if len(part)]
        if len(parts) == 1:
            return parts[0]
        pieces, tables, size = [], [np.empty((0, _WIDTH), np.int64)], 0
        for part in parts:
            start, end = part._table[0, _START], part._table[-1, -1]
            pieces.append(part._buffer[start:end].data)
            tables.append(_moved(part._table, size - start))
            size += end - start
        return cls(as_buffer(pieces), np.concatenate(tables))

    @property
    def weight(self) -> int:
        """In bytes."""
        return int(self._table[-1, -1] - self._table[0, _START]) if len(self) else 0

    @property
    def keys(self) -> Packed:
        return self._column(_KEY)

    @property
    def values(self) -> Packed:  # type: ignore[override]
        return self._column(_VALUE)

    @property
    def headers(self) -> Packed:
        """As Kafka writes them, with their count first."""
        return self._column(_HEADERS)

    def __len__(self) -> int:
        return len(self._table)

    def __getitem__(self, row: Any) -> Any:
        return (
            self.select(row) if isinstance(row, slice) else self._record(self._table[row].tolist())
        )

    def __iter__(self) -> Iterator[Record]:
        return map(self._record, self._table.tolist())

    def select(self, rows: Any) -> "Records":
        return Records(self._buffer, self._table[rows])

    def with_header(self, name: str) -> Array:
        return carrying(self.headers, [name]).present

    def _column(self, start: int) -> Packed:
        return Packed(self._buffer, self._table[:, start : start + 2].copy())

    def _record(self, row: list[int]) -> Record:
        offset, timestamp, _, key, key_end, value, value_end, headers, end = row
        data = self._buffer.data
        return Record(
            offset,
            None if timestamp < 0 else timestamp,
            None if key == NULL else data[key:key_end].tobytes(),
            None if value == NULL else data[value:value_end].tobytes(),
            read_headers(self._buffer, headers, end) if end - headers > 1 else [],
        )


@kernel
def _unpack(buffer: Array, batches: Array, first: int) -> Array:
    total = 0
    for batch in range(len(batches)):
        total += _count(buffer, batches[batch, 0], batches[batch, 1])
    table, row = np.empty((total, _WIDTH), np.int64), 0
    for batch in range(len(batches)):
        head, end = batches[batch, 0], batches[batch, 1]
        base, began = big_endian(buffer, head, 8), big_endian(buffer, head + 27, 8)
        appended, at = buffer[head + 22] & LOG_APPEND_TIME, head + HEAD_BYTES
        for _ in range(_count(buffer, head, end)):
            table[row, _START] = at
            at, stop = read_bytes(buffer, at, end)[:2]
            if at == NULL:
                raise ValueError("a record has no length")
            later, at = read_varint(buffer, at + 1, stop)
            further, at = read_varint(buffer, at, stop)
            table[row, _OFFSET] = base + further
            table[row, _TIMESTAMP] = big_endian(buffer, head + 35, 8) if appended else began + later
            table[row, _KEY], table[row, _KEY + 1], at = read_bytes(buffer, at, stop)
            table[row, _VALUE], table[row, _VALUE + 1], at = read_bytes(buffer, at, stop)
            table[row, _HEADERS], table[row, _HEADERS + 1] = at, stop
            # The broker sends whole batches, so the first may begin before the offset asked for.
            row, at = row + (base + further >= first), stop
    return table[:row]


@inlined
def _count(buffer: Array, head: int, end: int) -> int:
    count = big_endian(buffer, head + 57, 4) if end - head >= HEAD_BYTES else end
    if count > end - head - HEAD_BYTES:
        raise ValueError("a batch is cut short")
    return count


@kernel
def _moved(table: Array, by: int) -> Array:
    moved = table.copy()
    for row in range(len(table)):
        for column in range(_START, _WIDTH):
            moved[row, column] += by * (table[row, column] != NULL)
    return moved
