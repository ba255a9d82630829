"""Labelled texts, where each came from, and what was found wrong with them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from streamjury.kernels import Array

SHOWN = 5
_LONGEST_QUOTE = 80


class Finding(NamedTuple):
    """Something that the user should know of the data. Its texts quote the data as it is."""

    kind: Literal["left_out", "merged", "rare", "unknown", "conflict", "overlap"]
    rows: int
    message: str
    instances: Sequence[str] = ()  # the first few, each with its place

    def __str__(self) -> str:
        return f"{self.message} First: {self.instances[0]}" if self.instances else self.message


@dataclass
class Examples:
    """Unpacks as `texts, labels`."""

    texts: list[str]
    labels: list[str]
    origins: list[str] = field(default_factory=list, compare=False)  # such as "a.csv, line"
    numbers: list[int] = field(default_factory=list, compare=False)  # 0 for a whole file
    left_out: list[Finding] = field(default_factory=list, compare=False)

    def __iter__(self) -> Iterator[list[str]]:
        return iter((self.texts, self.labels))

    def place(self, row: int) -> str:
        """Where the user will find an example, such as "a.csv, line 7"."""
        return place(self.origins[row], self.numbers[row]) if self.origins else f"row {row + 1}"

    def select(self, rows: Sequence[int]) -> "Examples":
        texts, labels = [self.texts[row] for row in rows], [self.labels[row] for row in rows]
        origins = [self.origins[row] if self.origins else "row" for row in rows]
        numbers = [self.numbers[row] if self.origins else row + 1 for row in rows]
        return Examples(texts, labels, origins, numbers, self.left_out)

    def where(self, chosen: Array) -> "Examples":
        return self.select(np.flatnonzero(chosen).tolist())

    def followed_by(self, other: "Examples") -> "Examples":
        return Examples(self.texts + other.texts, self.labels + other.labels)


def place(origin: str, number: int) -> str:
    """A file's name is spelled out if it could steer a terminal."""
    shown = origin if origin.isprintable() else repr(origin)
    return f"{shown} {number}" if number else shown


def quoted(labels: Iterable[str], most: int = 10) -> str:
    """A label may be as long as a text, if the wrong column was named."""
    return listed([repr(label[:_LONGEST_QUOTE]) for label in labels], most)


def listed(items: Sequence[str], most: int = 10) -> str:
    return ", ".join(items[:most]) + f" and {len(items) - most:,} more" * (len(items) > most)
