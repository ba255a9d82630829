"""A token or a feature is known by a 32-bit hash, its key. An index maps keys to table rows."""

from collections.abc import Sequence

import numpy as np

from streamjury.kernels import Array, inlined, kernel

SEED = 0x811C9DC5
MISSING = -1
_ROW_BITS = 31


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
        key = extend(key, chars[at])
    return key


@inlined
def pair_key(first: int, second: int) -> int:
    mixed = (np.int64(first) * 0x2545F4914F6CDD1D + np.int64(second)) * 0x5851F42D4C957F2D
    return (mixed >> 32) & 0xFFFFFFFF  # type: ignore[return-value]


@inlined
def home(key: int, size: int) -> int:
    """Where probing starts in a table whose size is a power of two."""
    return ((np.int64(key) * 0x2545F4914F6CDD1D) >> 32) & (size - 1)  # type: ignore[return-value]


@inlined
def find(index: Array, key: int) -> int:
    """The key's row, or MISSING."""
    at = home(key, len(index))
    while index[at] != MISSING and index[at] >> _ROW_BITS != key:
        at = (at + 1) & (len(index) - 1)
    return MISSING if index[at] == MISSING else index[at] & ((1 << _ROW_BITS) - 1)


@kernel
def build_index(keys: Array) -> Array:
    """Open addressing, with a key and its row in one slot so that a look-up is one read."""
    size = 64
    while size < 2 * len(keys):
        size *= 2
    index = np.full(size, MISSING, np.int64)
    for row in range(len(keys)):
        at = home(keys[row], size)
        while index[at] != MISSING:
            at = (at + 1) & (size - 1)
        index[at] = np.int64(keys[row]) << _ROW_BITS | row
    return index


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
