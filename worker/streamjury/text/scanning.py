"""Steps that find the next byte of some kind, many bytes at a time."""

from collections.abc import Callable
from typing import Any

from streamjury.kernels import Array, inlined, item
from streamjury.lanes import first, load

_LANES = 32


def scanner(test: Callable[[Any, int], Any]) -> Callable[[Array, int, int, int], int]:
    """A step that gives the place of the first byte to pass `test` or, if none does, `end`.

    The test is given one byte or lanes of them, and the step's own `wanted`.
    """
    passes = inlined(test)

    def find(text: Array, wanted: int, at: int, end: int) -> int:
        skipped = _LANES
        while skipped == _LANES and at < end and at + _LANES <= len(text):
            skipped = first(passes(load(text, at, _LANES), wanted))
            at += skipped
        while skipped == _LANES and at < end and not passes(item(text, at), wanted):
            at += 1
        return min(at, end)

    find.__qualname__ = test.__qualname__ + "_scanner"  # compiled code is linked by its name
    return inlined(find)


@scanner
def find_byte(byte: Any, wanted: int) -> Any:
    return byte == wanted


@scanner
def find_above(byte: Any, highest: int) -> Any:
    return byte > highest
