"""Members' scores on rows that they did not train on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from streamjury.kernels import Array

_FOLDS, _FEWEST_TO_DIVIDE = 3, 6


@dataclass(frozen=True)
class Heldout:
    scores: dict[str, Array]
    targets: Array
    weights: Array

    def of(self, members: Iterable[str]) -> "Heldout":
        return Heldout({name: self.scores[name] for name in members}, self.targets, self.weights)

    def at(self, rows: Array) -> "Heldout":
        scores = {name: own[rows] for name, own in self.scores.items()}
        return Heldout(scores, self.targets[rows], self.weights[rows])

    @property
    def columns(self) -> list[Array]:
        return list(self.scores.values())

    def across_folds(self, judge: Callable[["Heldout", "Heldout"], Array]) -> Array:
        """Each row's probabilities, from a `judge` that learns from some rows and scores others."""
        if len(self.targets) < _FEWEST_TO_DIVIDE:
            return judge(self, self)
        fold_of = np.argsort(np.argsort(self.targets, kind="stable")) % _FOLDS
        shares = np.empty(self.columns[0].shape)
        for fold in range(_FOLDS):
            shares[fold_of == fold] = judge(self.at(fold_of != fold), self.at(fold_of == fold))
        return shares
