"""Finds the values at some paths on a JSON tape."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple, TypeAlias

import numpy as np

from streamjury.intake.skimming import json_tape as tapes
from streamjury.intake.skimming.names import name_key, name_keys
from streamjury.intake.skimming.utf8 import REFUSED
from streamjury.kernels import Array, inlined, item, step
from streamjury.lanes import first, load

# The numbers of a path that no message has, and of the message itself.
NOWHERE, _ROOT = 0, 1
_AT_ONCE = 8
# A step's key is its name's, or one of these that no name's is.
_FIRST, _EQUALS = 1 << 32, 1 << 33


class Item(Enum):
    FIRST = "the first item of an array"


class Equals(NamedTuple):
    """As a last step: the value before it is this string."""

    text: str


Path: TypeAlias = tuple[str | Item | Equals, ...]


class Paths:
    """Numbers the paths, and each of their beginnings. Kernels know them by `table`."""

    def __init__(self, paths: Iterable[Path]) -> None:
        starts = dict.fromkeys(path[:end] for path in paths for end in range(len(path) + 1))
        self.numbers = {path: number for number, path in enumerate(starts, _ROOT)}
        size = (len(starts) // _AT_ONCE + 1) * _AT_ONCE
        self.table = keys, leads_on = np.zeros((2, size), np.int64)
        for path, number in self.numbers.items():
            if path:
                parent = self.numbers[path[:-1]]
                keys[number], leads_on[parent] = _key(path[-1]) ^ parent, True


def _key(step: str | Item | Equals) -> int:
    if isinstance(step, Item):
        return _FIRST
    return _key(step.text) ^ _EQUALS if isinstance(step, Equals) else int(name_keys([step])[0])


@step
def locate(json: Array, tape: Array, table: Array, parents: Array, found: Array) -> bool:
    """Set `found` to the tape's row for each path, or to 0. `parents` has room for each level.

    It fails on a path that comes twice, and on an escape where a path may lead.
    """
    for number in range(len(found)):
        found[number] = 0
    parents[0] = _ROOT
    for row in range(1, len(tape)):
        kind, level, number = tape[row, 0], tape[row, 1], NOWHERE
        parent = item(parents, level - 1)
        if parent != NOWHERE and kind != tapes.NAME:
            if tape[row - 1, 0] == tapes.NAME:
                number = _follow(table, parent, name_key(json, tape[row - 1, 2], tape[row - 1, 3]))
            elif tape[row - 1, 1] < level:
                number = _follow(table, parent, _FIRST)
        if number != NOWHERE:
            if number == REFUSED or found[number]:
                return False
            found[number] = row
            if not table[1, number]:
                number = NOWHERE
            elif kind == tapes.STRING:
                key = name_key(json, tape[row, 2], tape[row, 3])
                if key == REFUSED:
                    return False
                found[_follow(table, number, key ^ _EQUALS)] = row
        parents[np.uint64(level)] = number
    found[NOWHERE] = 0
    return True


@inlined
def _follow(table: Array, parent: int, key: int) -> int:
    if key == REFUSED:
        return REFUSED
    for start in range(0, table.shape[1], _AT_ONCE):
        place = first(load(table, start, _AT_ONCE) == key ^ parent)
        if place < _AT_ONCE:
            return start + place
    return NOWHERE
