"""What a user can ask of training."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias, get_args

import numpy as np

from streamjury.errors import SettingsError
from streamjury.intake.readings import Kind
from streamjury.kernels import Array

Preset: TypeAlias = Literal["fast", "accurate", "paper"]
Vectors: TypeAlias = Literal["cbow", "tfidf", "weighted"]

_SEEDS = 2**32  # Keras and gensim take no others


@dataclass(frozen=True)
class Recipe:
    """Whatever is left as None is decided by the preset, the kind and the data."""

    kind: Kind
    preset: Preset = "fast"
    members: tuple[str, ...] | None = None
    combiner: str | None = None
    lang: str | None = None
    balance: bool | None = None
    lexicons: Path | None = None
    encoder: str | None = None
    vectors: Vectors | None = None
    vectors_file: Path | None = None
    reduce: int | None = None
    seed: int = 0
    target_precision: float | None = None

    def __post_init__(self) -> None:
        for name, choices in (("kind", Kind), ("preset", Preset)):
            if (given := getattr(self, name)) not in get_args(choices):
                raise SettingsError(f"{name} is {given!r}; choose from {get_args(choices)}")
        if not 0 <= self.seed < _SEEDS:
            raise SettingsError(f"the seed is {self.seed}; give one from 0 to {_SEEDS - 1}")
        if (target := self.target_precision) is not None and not 0 < target < 1:
            raise SettingsError(
                f"the target precision is {target:g}; give a share between 0 and 1, such as 0.9"
            )

    @property
    def exact(self) -> bool:
        """Whether the members are given, so that each must be there, earned or not."""
        return self.preset == "paper" or bool(self.members)

    @property
    def balanced(self) -> bool:
        """Whether rare labels count for more.

        The mix of sentiments swings from day to day, so the training mix says little of the
        stream's. The mix of topics is steadier.
        """
        return self.kind == "tweets" if self.balance is None else self.balance

    def member_weights(self, targets: Array) -> Array:
        """How much each row counts for a member. Balanced, every label counts the same."""
        return _weights(targets, self.balanced * 1.0)

    def combiner_weights(self, targets: Array) -> Array:
        """Balanced half-way: the whole way costs accuracy, and inflates a rare label's share."""
        return _weights(targets, self.balanced * 0.5)


def named_members(names: str | Iterable[str] | None) -> tuple[str, ...] | None:
    """From a list, or from a text such as "ngram, centroid"."""
    return tuple(names.replace(",", " ").split() if isinstance(names, str) else names or ()) or None


def _weights(targets: Array, power: float) -> Array:
    weights = 1 / np.bincount(targets)[targets] ** power
    return weights / weights.mean()
