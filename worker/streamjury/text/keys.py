"""A token or a feature is known by a 32-bit hash, its key. An index maps keys to table rows."""

from collections.abc import Sequence

import numpy as np

from streamjury.kernels import Array, inlined, item, kernel, step
from streamjury.lanes import prefetch
from streamjury.text.runs import AHEAD

SEED = 0x811C9DC5
MISSING = -1
_LAST_ROW, _FREE = 0x7FFFFFFE, 0xFFFFFFFF
_SLOTS_A_BUCKET, _FULL = 4, 8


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
def home(key: int, size: int) -> int:
    """The key's place among `size`."""
    return (np.int64(key) * 0x9E3779B1 & 0xFFFFFFFF) * (size & 0xFFFFFFFF) >> 32  # type: ignore[return-value]


@inlined
def find(index: Array, key: int) -> int:
    """The key's row, or MISSING."""
    buckets = _buckets(index)
    salt = item(index, home(key, buckets))
    return _row(index, _slot(key, salt, buckets), key) if _may_hold(salt, key) else MISSING


@kernel
def find_all(index: Array, keys: Array) -> Array:
    """A loop for each step of `find`, so that the arithmetic is vectorised and waits overlap."""
    places, buckets = np.empty(len(keys), np.uint32), _buckets(index)
    for at in range(len(keys)):
        places[at] = home(keys[at], buckets)
    for at in range(len(keys)):
        places[at] = index[places[at]]
    for at in range(len(keys)):
        key, salt = keys[at], places[at]
        places[at] = _slot(key, salt, buckets) if _may_hold(salt, key) else buckets
    for at in range(len(keys)):
        prefetch(index, item(places, min(at + AHEAD, len(keys) - 1)))
        places[at] = _row(index, places[at], keys[at])
    return places.view(np.int32)


@kernel
def build_index(keys: Array) -> Array:
    """A perfect hash table, so that a look-up reads one slot. Of equal keys, it holds the first.

    It starts with a salt for each bucket of keys, chosen so that they all fall in free slots.
    Then come the slots, each a key and its row. A salt also bears its keys' marks, so that most
    other keys are turned away without a wait for a slot.
    """
    buckets = len(keys) // 3 + 8
    while True:
        index = np.full(buckets * (1 + 2 * _SLOTS_A_BUCKET), _FREE, np.uint32)
        # The rows of each bucket, as a linked list.
        firsts, following = np.full(buckets, MISSING), np.full(len(keys), MISSING)
        sizes, marks = np.zeros(buckets, np.int64), np.zeros(buckets, np.int64)
        for row in range(len(keys) - 1, -1, -1):
            bucket = home(keys[row], buckets)
            firsts[bucket], following[row] = row, firsts[bucket]
            sizes[bucket] += 1
            marks[bucket] |= _mark(keys[row])
        if _settle_all(index, keys, firsts, following, sizes, marks):
            return index
        buckets *= 2


@step
def _settle_all(
    index: Array, keys: Array, firsts: Array, following: Array, sizes: Array, marks: Array
) -> bool:
    """The fullest buckets go first, while most slots are free."""
    for size in range(_FULL, 0, -1):
        for bucket in range(len(sizes)):
            if min(sizes[bucket], _FULL) == size:
                for attempt in range(1 << 16):
                    index[bucket] = salt = attempt << 16 | marks[bucket]
                    if _settle(index, keys, firsts[bucket], following, salt):
                        break
                else:
                    return False
    return True


@inlined
def _settle(index: Array, keys: Array, first: int, following: Array, salt: int) -> bool:
    """Put in all of a bucket's keys, or none."""
    buckets, row = _buckets(index), first
    while row != MISSING:
        at = _slot(keys[row], salt, buckets)
        if index[at + 1] == _FREE:
            index[at], index[at + 1] = keys[row], row
        elif index[at] != keys[row]:
            while first != row:
                index[_slot(keys[first], salt, buckets) + 1], first = _FREE, following[first]
            return False
        row = following[row]
    return True


@inlined
def _buckets(index: Array) -> int:
    return np.int64(np.uint64(len(index)) // np.uint64(1 + 2 * _SLOTS_A_BUCKET))  # type: ignore[return-value]


@inlined
def _slot(key: int, salt: int, buckets: int) -> int:
    return buckets + 2 * home(key ^ np.int64(salt) * 0x85EBCA6B >> 16, _SLOTS_A_BUCKET * buckets)  # type: ignore[arg-type]


@inlined
def _mark(key: int) -> int:
    """Two of a salt's 16 low bits."""
    return 1 << (key & 15) | 1 << (key >> 4 & 15)


@inlined
def _may_hold(salt: int, key: int) -> bool:
    return salt & _mark(key) == _mark(key)


@inlined
def _row(index: Array, slot: int, key: int) -> int:
    row = np.int64(item(index, slot) ^ key) << 31 | item(index, slot + 1)
    # In bits, as the compiler makes a branch of any test, and this one is hard to predict.
    return row | (_LAST_ROW - row) >> 63


@kernel
def _span_keys(chars: Array, bounds: Array) -> Array:
    keys = np.empty(len(bounds) - 1, np.uint32)
    for span in range(len(keys)):
        keys[span] = span_key(chars, bounds[span], bounds[span + 1])
    return keys
