"""When a verdict is `uncertain`."""

import math
from dataclasses import astuple, dataclass
from functools import cached_property

import numpy as np

from streamjury.ensemble.jury import Hearing
from streamjury.kernels import Array, kernel
from streamjury.text.keys import MISSING
from streamjury.text.tokens import EMOTICON


@dataclass(frozen=True)
class Doubt:
    """Floors that training fits. Nearly every text like its own data is above the first two.

    `likeness` is for the first member's best score. Unlike a probability, that is low when a
    text is like none of the labels. `confidence` is there when the user asked for a precision.
    """

    known_share: float
    likeness: float | None = None
    confidence: float | None = None

    def uncertain(self, known: Array, hearing: Hearing) -> Array:
        scores = next(iter(hearing.scores.values()))
        return doubted(known, scores, hearing.probabilities, *self.floors)

    @cached_property
    def floors(self) -> tuple[float, ...]:
        return tuple(-math.inf if floor is None else float(floor) for floor in astuple(self))


def likeness(scores: dict[str, Array]) -> Array:
    return next(iter(scores.values())).max(1)


@kernel
def known_shares(rows: Array, kinds: Array, bounds: Array) -> Array:
    """The share of each text's words and emoji that are in the vocabulary; 0 if it has none."""
    shares = np.empty(len(bounds) - 1)
    for text in range(len(shares)):
        words = known = 0
        for token in range(bounds[text], bounds[text + 1]):
            words += kinds[token] <= EMOTICON
            known += (kinds[token] <= EMOTICON) & (rows[token] != MISSING)
        shares[text] = known / max(words, 1)
    return shares


@kernel
def doubted(
    known: Array, scores: Array, shares: Array, share: float, likeness: float, confidence: float
) -> Array:
    """`scores` starts with the first member's."""
    uncertain = np.empty(len(known), np.bool_)
    for text in range(len(known)):
        best_score = best_share = -math.inf
        for label in range(shares.shape[1]):
            best_score = max(best_score, scores[text, label])
            best_share = max(best_share, shares[text, label])
        uncertain[text] = known[text] <= share or best_score < likeness or best_share < confidence
    return uncertain
