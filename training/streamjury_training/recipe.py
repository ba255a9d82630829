"""What a user can ask of training."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np

from streamjury.intake.readings import Kind
from streamjury.kernels import Array

Preset: TypeAlias = Literal["fast", "accurate", "paper"]
Vectors: TypeAlias = Literal["cbow", "tfidf", "weighted"]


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


def _weights(targets: Array, power: float) -> Array:
    weights = 1 / np.bincount(targets)[targets] ** power
    return weights / weights.mean()
