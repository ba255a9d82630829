"""Messages, their sources and what was read of them, as columns that kernels can work on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import orjson

from streamjury.intake.readings import Content, Notice, RawMessage, Reading, Refusal, Source
from streamjury.kernels import Array
from streamjury.packed import Packed
from streamjury.text.texts import Texts

VERDICT_FIELDS = {"id", "label", "confidence", "scores", "model", "source", "uncertain"}


class Messages(Sequence[Any]):
    """Values without headers. Kafka's records add those."""

    def __init__(self, values: Packed) -> None:
        self.values = values

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, row: Any) -> Any:
        return RawMessage(self.values[row])

    def __iter__(self) -> Iterator[Any]:
        return map(RawMessage, self.values)

    def select(self, rows: Array) -> "Messages":
        return Messages(self.values.select(rows))

    def with_header(self, name: str) -> Array:
        return np.zeros(len(self), bool)


@dataclass(frozen=True)
class Numbered(Sequence[Source]):
    """Sources that are each one of a few `places` and a number there, such as an offset."""

    places: list[Source]
    place_of: Array
    unit: str
    numbers: Array

    @classmethod
    def at(cls, place: Source, unit: str, numbers: Any) -> "Numbered":
        return cls([place], np.zeros(len(numbers), np.int64), unit, np.asarray(numbers, np.int64))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, row: Any) -> Any:
        return {**self.places[self.place_of[row]], self.unit: int(self.numbers[row])}


@dataclass(slots=True)
class Readings:
    """A message has a text, or is among the `others`, or is still to be read."""

    texts: Texts
    ids: Packed  # as they stand between the quotes in JSON
    langs: Array  # each tag's bytes as a little-endian integer
    extras: Packed  # as `as_fields` writes them
    others: dict[int, Notice | Refusal] = field(default_factory=dict)

    @classmethod
    def unread(cls, count: int) -> "Readings":
        ids, langs = Packed.absent(count), np.zeros(count, np.int64)
        return cls(Texts.absent(count), ids, langs, Packed.absent(count))

    def fill(self, rows: Iterable[int], readings: Iterable[Reading]) -> None:
        found: dict[int, Content] = {}
        for row, reading in zip(rows, readings, strict=True):
            if isinstance(reading, Content):
                found[row] = reading
            else:
                self.others[row] = reading
        places, contents = np.array([*found], np.int64), found.values()
        self.texts = self.texts.replace(places, Texts.encode([it.text for it in contents]))
        ids = Packed.of(orjson.dumps(it.id)[1:-1] if it.id else None for it in contents)
        self.ids = self.ids.replace(places, ids)
        self.langs[places] = [int.from_bytes((it.lang or "").encode(), "little") for it in contents]
        extras = Packed.of(as_fields(it.extras) if it.extras else None for it in contents)
        self.extras = self.extras.replace(places, extras)


def as_fields(fields: dict[str, Any]) -> bytes:
    """JSON for a verdict, with a comma before each field. The verdict's own are left out."""
    if not VERDICT_FIELDS.isdisjoint(fields):
        fields = {name: value for name, value in fields.items() if name not in VERDICT_FIELDS}
    return b"," + orjson.dumps(fields)[1:-1] if fields else b""


def from_fields(fields: bytes | None) -> dict[str, Any]:
    return orjson.loads(b"{%b}" % fields[1:]) if fields else {}


def as_tag(lang: int) -> str:
    return lang.to_bytes(8, "little").rstrip(b"\0").decode()
