"""Kafka's default partitioner, for all the keys of a batch in one call."""

import numpy as np

from streamjury.kernels import Array, inlined, item, kernel
from streamjury.packed import NULL, Packed

MASK = 0xFFFFFFFF
MIXER = 0x5BD1E995
SEED = 0x9747B28C


def partitions_of(keys: Packed, unkeyed: Array, count: int) -> Array:
    """A record with no key goes to its number in `unkeyed`, modulo the count."""
    return _partitions(keys.buffer, keys.spans, unkeyed, count)


@kernel
def _partitions(buffer: Array, spans: Array, unkeyed: Array, count: int) -> Array:
    partitions = np.empty(len(spans), np.int64)
    for row in range(len(spans)):
        start, end = spans[row, 0], spans[row, 1]
        number = unkeyed[row] if start == NULL else _murmur2(buffer, start, end) & 0x7FFFFFFF
        partitions[row] = np.uint32(number) % np.uint32(count)
    return partitions


@inlined
def _murmur2(buffer: Array, start: int, end: int) -> int:
    state = SEED ^ (end - start)
    while start + 4 <= end:
        word = _little_endian(buffer, start, start + 4) * MIXER & MASK
        word = (word ^ word >> 24) * MIXER & MASK
        state = (state * MIXER & MASK) ^ word
        start += 4
    if start < end:
        state = (state ^ _little_endian(buffer, start, end)) * MIXER & MASK
    state = (state ^ state >> 13) * MIXER & MASK
    return state ^ state >> 15


@inlined
def _little_endian(buffer: Array, start: int, end: int) -> int:
    word = 0
    for at in range(end - 1, start - 1, -1):
        word = word << 8 | item(buffer, at)
    return word
