"""A token or a feature is known by a 32-bit hash, its key. An index maps keys to table rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from streamjury.kernels import Array, inlined, item, kernel

SEED = 0x811C9DC5
MISSING = -1
_ROW_BITS = 31
_LAST_ROW = (1 << _ROW_BITS) - 2
_EMPTY = (1 << 63) - 1
_MOST_MOVES = 500


def pack(texts: Sequence[str]) -> tuple[Array, Array]:
    """The code points of all the texts in one array, and the bounds between the texts."""
    points = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.int32)
    bounds = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)), out=bounds[1:])
    return points, bounds


def keys_of(words: Sequence[str]) -> Array:
    return _span_keys(*pack(words))


@inlined
def extend(key: int, char: int) -> int:
    """One step of FNV-1a."""
    return ((key ^ char) * 0x01000193) & 0xFFFFFFFF


@inlined
def span_key(chars: Array, start: int, end: int) -> int:
    key = SEED
    for at in range(start, end):
        key = extend(key, item(chars, at))
    return key


@inlined
def pair_key(first: int, second: int) -> int:
    mixed = (np.int64(first) * 0x2545F4914F6CDD1D + np.int64(second)) * 0x5851F42D4C957F2D
    return (mixed >> 32) & 0xFFFFFFFF  # type: ignore[return-value]


@inlined
def home(key: int, size: int, nest: int) -> int:
    """One of the key's two places in a table whose size is a power of two."""
    multiplier = 0x5851F42D4C957F2D if nest else 0x2545F4914F6CDD1D
    return ((np.int64(key) * multiplier) >> 32) & (size - 1)  # type: ignore[return-value]


@inlined
def find(index: Array, key: int) -> int:
    """The key's row, or MISSING. Reading both places costs less than a mispredicted branch."""
    wanted, size = np.int64(key) << _ROW_BITS, len(index)
    row = min(item(index, home(key, size, 0)) ^ wanted, item(index, home(key, size, 1)) ^ wanted)
    # In bits, as the compiler makes a branch of any test.
    return row | (_LAST_ROW - row) >> 63


@kernel
def build_index(keys: Array) -> Array:
    """A cuckoo hash table. A slot holds a key and its row. Of equal keys, the first."""
    size = 64
    while size < 2.2 * len(keys):
        size *= 2
    index, row = np.full(size, _EMPTY), 0
    while row < len(keys):
        known = find(index, keys[row]) != MISSING
        if known or _settle(index, np.int64(keys[row]) << _ROW_BITS | row):
            row += 1
        else:
            index, row = np.full(2 * len(index), _EMPTY), 0
    return index


@kernel
def _settle(index: Array, entry: Any) -> bool:
    """Put the entry in, and each one that it turns out in its other place. False if none fits."""
    at = home(entry >> _ROW_BITS, len(index), 0)
    for _ in range(_MOST_MOVES):
        index[at], entry = entry, index[at]
        if entry == _EMPTY:
            return True
        first = home(entry >> _ROW_BITS, len(index), 0)
        at = home(entry >> _ROW_BITS, len(index), 1) if first == at else first
    return False


@kernel
def find_all(index: Array, keys: Array) -> Array:
    rows = np.empty(len(keys), np.int32)
    for at in range(len(keys)):
        rows[at] = find(index, keys[at])
    return rows


@kernel
def _span_keys(chars: Array, bounds: Array) -> Array:
    keys = np.empty(len(bounds) - 1, np.uint32)
    for span in range(len(keys)):
        keys[span] = span_key(chars, bounds[span], bounds[span + 1])
    return keys
