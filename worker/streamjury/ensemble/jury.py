"""Members under a combiner, and the cascade to the costly ones."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from streamjury.ensemble.combiners import Combiner
from streamjury.kernels import Array, kernel
from streamjury.members.member import Member
from streamjury.text.tokens import Tokens

_NO_ROWS = np.empty(0, np.int64)


@dataclass(frozen=True)
class Stage:
    members: dict[str, Member]
    combiner: Combiner

    def scores(self, tokens: Tokens) -> dict[str, Array]:
        return {name: member.score(tokens) for name, member in self.members.items()}

    def probabilities(self, tokens: Tokens) -> Array:
        return self.combiner.probabilities(list(self.scores(tokens).values()))


@dataclass(frozen=True)
class Cascade(Stage):
    """Hears a text when the first stage's confidence is below `threshold`.

    Its combiner is given the first stage's log-probabilities, then its own members' scores.
    """

    threshold: float

    def hears(self, probabilities: Array) -> Array:
        """The rows of the first stage's probabilities that are passed on."""
        return np.flatnonzero(probabilities.max(1) < self.threshold)


class Hearing(NamedTuple):
    probabilities: Array
    scores: dict[str, Array]  # of the first stage's members
    cascaded: Array  # the rows that the cascade heard
    cascade_scores: dict[str, Array]  # for those rows

    def disputed(self) -> int:
        """On how many texts the first stage's members voted for different labels."""
        return _disputed(np.concatenate([*self.scores.values()], 1), self.probabilities.shape[1])

    def votes(self) -> list[dict[str, int]]:
        """For each text, the label that each member who heard it voted for."""
        votes: list[dict[str, int]] = [{} for _ in self.probabilities]
        for rows, scores in (
            (range(len(votes)), self.scores),
            (self.cascaded, self.cascade_scores),
        ):
            for name, own in scores.items():
                for row, label in zip(rows, own.argmax(1).tolist(), strict=True):
                    votes[row][name] = label
        return votes


@dataclass(frozen=True)
class Jury:
    first: Stage
    cascade: Cascade | None = None

    @property
    def members(self) -> dict[str, Member]:
        return self.first.members | (self.cascade.members if self.cascade else {})

    def hear(self, tokens: Tokens) -> Hearing:
        scores = self.first.scores(tokens)
        probabilities = self.first.combiner.probabilities(list(scores.values()))
        unsure, second = self.cascade.hears(probabilities) if self.cascade else _NO_ROWS, {}
        if self.cascade and len(unsure):
            second = self.cascade.scores(tokens.select(unsure))
            probabilities[unsure] = self.cascade.combiner.probabilities(
                [as_scores(probabilities[unsure]), *second.values()]
            )
        return Hearing(probabilities, scores, unsure, second)


def as_scores(probabilities: Array) -> Array:
    return np.log(probabilities + 1e-9).astype(np.float32)


@kernel
def _disputed(scores: Array, labels: int) -> int:
    count = 0
    for row in range(len(scores)):
        first_vote, disputed = 0, False
        for start in range(0, scores.shape[1], labels):
            vote, best = 0, scores[row, start]
            for label in range(1, labels):
                score = scores[row, start + label]
                vote, best = label if score > best else vote, max(best, score)
            first_vote = first_vote if start else vote
            disputed |= vote != first_vote
        count += disputed
    return count
