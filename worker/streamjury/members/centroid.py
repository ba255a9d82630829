"""`centroid`: a linear classifier on the mean of a text's word vectors.

A word's row is its vector times the classifier, and then its weight in the mean.
"""

import numpy as np

from streamjury.kernels import Array
from streamjury.members.member import Member, Parts
from streamjury.members.tables import sum_rows
from streamjury.text.tokens import Tokens


class Centroid(Member):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._words = parts.arrays["words"].astype(np.float32)

    def score(self, tokens: Tokens) -> Array:
        return weighted_means(self._words, tokens) + self.parts.arrays["bias"]


def weighted_means(table: Array, tokens: Tokens) -> Array:
    """For each text, the sum of its words' rows over the sum of their last column."""
    sums = sum_rows(table, tokens.rows, np.ones(len(tokens.rows), np.float32), tokens.bounds)
    return sums[:, :-1] / np.maximum(sums[:, -1:], 1e-6)
