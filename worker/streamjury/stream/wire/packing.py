"""Outgoing records, written by a kernel straight into the batches that the producer sends."""

from dataclasses import dataclass
from time import time
from typing import Any

import numpy as np

from streamjury.kernels import Array, kernel
from streamjury.packed import NULL, Packed, copy
from streamjury.stream.wire.fields import (
    HEAD,
    HEAD_BYTES,
    TRANSACTIONAL,
    checksum,
    varint_size,
    write_bytes,
    write_varint,
)
from streamjury.stream.wire.partitioner import partitions_of

# The most that Kafka adds to a key, a value and headers, when they are alone in a batch.
FRAMING_BYTES = 100
_RECORD_FRAMING_BYTES = 32


class Parcel:
    """A finished batch. It stands in for aiokafka's `BatchBuilder`, private methods and all.

    tests/stream/test_hooks.py pins those.
    """

    def __init__(self, buffer: Array, count: int, stamps: tuple[int, int], attributes: int) -> None:
        self._buffer, self._count = buffer, count
        self._fields = attributes, count - 1, *stamps
        self._producer = -1, -1, 0

    def size(self) -> int:
        return len(self._buffer)

    def record_count(self) -> int:
        return self._count

    def close(self) -> None:
        """Nothing can be added to it anyway."""

    def closed(self) -> bool:
        return True

    def _set_producer_state(self, producer_id: int, epoch: int, sequence: int) -> None:
        self._producer = producer_id, epoch, sequence

    def _build(self) -> bytes:
        data, checked = self._buffer.data, (*self._fields, *self._producer, self._count)
        HEAD.pack_into(data, 0, 0, 0, 0, 0, 0, *checked)
        HEAD.pack_into(data, 0, 0, len(data) - 12, -1, 2, checksum(data), *checked)
        return data.tobytes()


@dataclass(frozen=True)
class Letters:
    """The records for one topic, as columns."""

    inputs: Array  # the partition of the message that each one answers
    timestamps: Array
    keys: Packed
    values: Packed
    headers: Packed

    def __len__(self) -> int:
        return len(self.inputs)

    def select(self, wanted: Array) -> "Letters":
        if wanted.all():
            return self
        rows = wanted.nonzero()[0]
        columns = (column.select(rows) for column in (self.keys, self.values, self.headers))
        return Letters(self.inputs[rows], self.timestamps[rows], *columns)

    def answering(self, partition: int) -> "Letters":
        """Those that answer one partition of the input."""
        return self.select(self.inputs == partition)

    def pack(
        self, partitions: int, limit: int, transactional: bool = False
    ) -> dict[int, list[Any]]:
        """Each partition's letters in order, in parcels of at most `limit` bytes.

        A key picks the partition as in Kafka. A letter with none follows its input's partition.
        """
        places = partitions_of(self.keys, self.inputs, partitions)
        stamps = np.where(self.timestamps < 0, int(time() * 1000), self.timestamps)
        keys, values, headers = self.keys.arrays, self.values.arrays, self.headers.arrays
        order, parcels = places.argsort(kind="stable"), dict[int, list[Any]]()
        for partition, count in enumerate(np.bincount(places).tolist()):
            rows, order = order[:count], order[count:]
            while len(rows):
                buffer, taken, span = _pack(rows, stamps, keys, values, headers, limit)
                parcel = Parcel(buffer, taken, span, TRANSACTIONAL * transactional)
                parcels.setdefault(partition, []).append(parcel)
                rows = rows[taken:]
        return parcels


@kernel
def _pack(
    rows: Array, stamps: Array, keys: Any, values: Any, headers: Any, limit: int
) -> tuple[Array, int, tuple[int, int]]:
    """A batch of as many of the rows as fit, with its head left blank; their count and times."""
    room, count = HEAD_BYTES, 0
    for row in rows:
        size = _RECORD_FRAMING_BYTES
        for _, spans in (keys, values, headers):
            size += spans[row, 1] - spans[row, 0]
        if count and room + size > limit:
            break
        room, count = room + size, count + 1
    batch, at = np.empty(room, np.uint8), HEAD_BYTES
    first = latest = stamps[rows[0]]
    for number in range(count):
        row = rows[number]
        later, latest = stamps[row] - first, max(latest, stamps[row])
        key, key_end = keys[1][row, 0], keys[1][row, 1]
        value, value_end = values[1][row, 0], values[1][row, 1]
        header, header_end = headers[1][row, 0], headers[1][row, 1]
        size = 1 + varint_size(later) + varint_size(number) + max(header_end - header, 1)
        for length in (key_end - key, value_end - value):
            size += varint_size(length) + length
        at = write_varint(0, batch, write_varint(size, batch, at))
        at = write_varint(number, batch, write_varint(later, batch, at))
        at = write_bytes(keys[0], key, key_end, batch, at)
        at = write_bytes(values[0], value, value_end, batch, at)
        if header == NULL:
            at = write_varint(0, batch, at)
        at = copy(headers[0], header, header_end, batch, at)
    return batch[:at], count, (first, latest)
