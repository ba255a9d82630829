"""The pieces of Kafka's record batch, version 2, as steps for kernels."""

import struct

import google_crc32c
import numpy as np

from streamjury.kernels import Array, inlined, item
from streamjury.packed import NULL, copy

# Base offset, length, leader epoch, version, checksum; then what the checksum covers: attributes,
# last offset's delta, first and latest timestamp, producer's id and epoch, sequence, and count.
HEAD = struct.Struct(">qiibIhiqqqhii")
HEAD_BYTES = HEAD.size
CHECKED_FROM = 21
LOG_APPEND_TIME, TRANSACTIONAL = 0x08, 0x10


def checksum(batch: memoryview) -> int:
    """aiokafka's own takes fifteen times as long."""
    return google_crc32c.value(batch[CHECKED_FROM:])


@inlined
def big_endian(buffer: Array, at: int, size: int) -> int:
    number = 0
    for place in range(at, at + size):
        number = number << 8 | item(buffer, place)
    return number


@inlined
def read_varint(buffer: Array, at: int, end: int) -> tuple[int, int]:
    """The number, and the place after it."""
    bits = np.uint64(0)
    for place in range(at, min(at + 10, end)):
        bits |= np.uint64(item(buffer, place) & 0x7F) << np.uint64(7 * (place - at))
        if item(buffer, place) < 0x80:
            return np.int64(bits >> np.uint64(1)) ^ -(np.int64(bits) & 1), place + 1  # type: ignore[return-value]
    raise ValueError("a number is cut short")


@inlined
def read_bytes(buffer: Array, at: int, end: int) -> tuple[int, int, int]:
    """The span of bytes that follow their length, and the place after them."""
    length, at = read_varint(buffer, at, end)
    if length > end - at:
        raise ValueError("a field is cut short")
    return (NULL, NULL, at) if length < 0 else (at, at + length, at + length)


@inlined
def varint_size(number: int) -> int:
    bits, size = np.uint64(number << 1 ^ number >> 63), 1
    while bits >= np.uint64(0x80):
        bits, size = bits >> np.uint64(7), size + 1
    return size


@inlined
def write_varint(number: int, target: Array, at: int) -> int:
    bits = np.uint64(number << 1 ^ number >> 63)
    while bits >= np.uint64(0x80):
        target[np.uint64(at)], bits, at = bits | np.uint64(0x80), bits >> np.uint64(7), at + 1
    target[np.uint64(at)] = bits
    return at + 1


@inlined
def write_bytes(source: Array, start: int, end: int, target: Array, at: int) -> int:
    at = write_varint(NULL if start == NULL else end - start, target, at)
    return copy(source, start, end, target, at)
