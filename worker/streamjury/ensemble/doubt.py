"""When a verdict is `uncertain`."""

from dataclasses import dataclass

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
        uncertain = known <= self.known_share
        if self.likeness is not None:
            uncertain |= likeness(hearing.scores) < self.likeness
        if self.confidence is not None:
            uncertain |= hearing.probabilities.max(1) < self.confidence
        return uncertain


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
