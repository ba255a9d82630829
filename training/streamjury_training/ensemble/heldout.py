"""Members' scores on rows that they did not train on."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from streamjury.kernels import Array
from streamjury_training.members.fitter import Fitter
from streamjury_training.progress import steps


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


def out_of_fold(name: str, fitter: Fitter, fold_of: Array) -> Array:
    """Each row's scores, from a member that was fitted on the other folds."""
    corpus = fitter.corpus
    scores = np.empty((len(fold_of), len(corpus.labels)), np.float32)
    for fold in steps(np.unique(fold_of).tolist(), f"Cross-validating {name}"):
        member = fitter.fit(np.flatnonzero(fold_of != fold))
        rows = np.flatnonzero(fold_of == fold)
        scores[rows] = member.score(corpus.tokens.select(rows))
    return scores
