"""Kafka's default partitioner, for all the keys of a batch in one call."""

import numpy as np

from streamjury.kernels import kernel

MASK = 0xFFFFFFFF
MIXER = 0x5BD1E995
SEED = 0x9747B28C


def partitions_of(keys: list[bytes], count: int) -> list[int]:
    lengths = np.fromiter(map(len, keys), np.int64, len(keys))
    return _partitions(np.frombuffer(b"".join(keys), np.uint8), lengths, count).tolist()


@kernel
def _partitions(buffer: np.ndarray, lengths: np.ndarray, count: int) -> np.ndarray:
    partitions = np.empty(len(lengths), np.int64)
    start = 0
    for row, length in enumerate(lengths):
        partitions[row] = (_murmur2(buffer, start, start + length) & 0x7FFFFFFF) % count
        start += length
    return partitions


@kernel
def _murmur2(buffer: np.ndarray, start: int, end: int) -> int:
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


@kernel
def _little_endian(buffer: np.ndarray, start: int, end: int) -> int:
    word = 0
    for at in range(end - 1, start - 1, -1):
        word = word << 8 | int(buffer[at])
    return word
