"""`centroid`: a linear classifier on the mean of a text's word vectors.

A word's row is its vector times the classifier, and then its weight in the mean.
"""

from typing import NamedTuple

import numpy as np

from streamjury.kernels import Array, kernel
from streamjury.members.member import Parts, TableMember
from streamjury.members.tables import sum_rows
from streamjury.text.tokens import Tokens


class Centroid(TableMember):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self.compiled = CentroidTables(
            parts.arrays["words"].astype(np.float32, "C"), parts.arrays["bias"]
        )


class CentroidTables(NamedTuple):
    words: Array
    bias: Array

    @kernel
    def score(self, tokens: Tokens) -> Array:
        """The sum of a text's rows over the sum of their last column, plus the bias."""
        ones = np.ones(len(tokens.rows), np.float32)
        sums = sum_rows(self.words, tokens.rows, ones, tokens.bounds)
        scores = np.empty((len(sums), len(self.bias)), np.float32)
        for text in range(len(scores)):
            weight = max(sums[text, -1], np.float32(1e-6))
            for label in range(len(self.bias)):
                scores[text, label] = sums[text, label] / weight + self.bias[label]
        return scores
