"""A batch of a table's rows, whatever format they came in."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

from streamjury.intake.json_values import whole_characters
from streamjury.intake.mapping import find
from streamjury.intake.tables.columns import positions

BATCH_ROWS, BATCH_BYTES = 2000, 4 << 20

Item = TypeVar("Item")


class Rows(NamedTuple):
    """In JSON, the names may differ from one batch to the next."""

    names: Sequence[str]
    at: Callable[[int], Sequence[Any]]  # the cells of the column at a position
    numbers: Sequence[int]  # where each row is in its file
    unit: Literal["line", "row"]  # what those numbers count

    def column(self, name: str) -> Sequence[Any]:
        """`name` may go on into nested values, as `post.body` does. What is not there is None."""
        if found := positions(self.names, name):
            return self.at(found[0])
        outer, _, inner = name.partition(".")
        if inner:
            return [find(value, inner) for value in self.column(outer)]
        return [None] * len(self.numbers)

    def texts(self, name: str) -> list[str]:
        cells = self.column(name)
        return list(cells if are_texts(cells) else map(as_text, cells))


def are_texts(cells: Sequence[Any]) -> bool:
    """Whether `as_text` would leave each of them as it is."""
    try:
        list(map(str.encode, cells))
    except (TypeError, UnicodeError):
        return False
    return True


def as_text(value: Any) -> str:
    """A value as it would stand in a CSV file, so that every format gives the same texts."""
    if type(value) is str:
        return whole_characters(value)
    if type(value) is int:
        return str(value)
    match value:
        case None:
            return ""
        case float() if value != value:
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case bool() | list() | dict():
            compact = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
            return whole_characters(compact)
        case bytes():
            return value.decode(errors="replace")
    return str(value)


def in_batches(
    numbered: Iterable[tuple[Any, Item]], size_of: Callable[[Item], int]
) -> Iterator[tuple[list[Any], list[Item]]]:
    numbers, items, size = [], [], 0
    for number, item in numbered:
        numbers.append(number)
        items.append(item)
        size += size_of(item)
        if len(items) == BATCH_ROWS or size > BATCH_BYTES:
            yield numbers, items
            numbers, items, size = [], [], 0
    if items:
        yield numbers, items


def from_cells(
    names: Sequence[str], numbered: Iterable[tuple[int, list[str]]], unit: Literal["line", "row"]
) -> Iterator[Rows]:
    """Each row has a cell for each name."""
    for numbers, cells in in_batches(numbered, lambda row: len("".join(row))):
        yield Rows(names, list(zip(*cells, strict=True)).__getitem__, numbers, unit)
