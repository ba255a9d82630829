"""The names of fields: the keys that kernels know them by, and their form in an outline."""

from collections.abc import Iterable

import numpy as np

from streamjury.intake.outline import LONGEST_NAME
from streamjury.intake.skimming.utf8 import REFUSED, is_ink
from streamjury.kernels import Array, inlined, item, kernel
from streamjury.text.keys import home
from streamjury.text.marks import FIELD
from streamjury.text.texts import Texts

_MARK, _SPACE = ord(FIELD), ord(" ")
_MIXER = 0x5851F42D4C957F2D


def name_keys(names: Iterable[str]) -> Array:
    return _name_keys(*Texts.encode(list(names)).arrays)


@kernel
def _name_keys(buffer: Array, spans: Array) -> Array:
    keys = np.empty(len(spans), np.int64)
    for row in range(len(spans)):
        keys[row] = name_key(buffer, spans[row, 0], spans[row, 1])
    return keys


@inlined
def name_key(json: Array, start: int, end: int) -> int:
    """A 64-bit hash of a name as it is written, or REFUSED for one with an escape."""
    key, escaped = np.int64(end - start + 1) * _MIXER, False
    for at in range(start, end):
        key = (key ^ item(json, at)) * _MIXER
        escaped |= item(json, at) == ord("\\")
    return REFUSED if escaped else key  # type: ignore[return-value]


@inlined
def is_new(key: int, seen: Array) -> bool:
    """Add the key to a hash table, in which 0 is a free slot."""
    at = home(key, len(seen))
    while seen[at] and seen[at] != key:
        at = at + 1 if at + 1 < len(seen) else 0
    new, seen[at] = seen[at] != key, key
    return new


@inlined
def write_name(out: Array, mark: int, end: int) -> int:
    """Make a field's name of what stands after `mark`, and give the place after it.

    One with other white space than single spaces between words is REFUSED.
    """
    for at in range(mark + 1, end):
        if out[at] == _SPACE and mark + 1 < at < end - 1 and out[at + 1] != _SPACE:
            out[at] = ord("_")
        elif not is_ink(out[at]) and out[at] & 0xC0 != 0x80:
            return REFUSED
    out[mark], out[end] = _MARK, _SPACE
    return end + 1 if end - mark <= LONGEST_NAME else REFUSED
