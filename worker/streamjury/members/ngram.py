"""`ngram`: a linear model on the TF-IDF of words, pairs of words and character n-grams.

In each table, a row has a weight for each label, times the feature's IDF, and then the length of
the feature's vector. A known word's row already holds the sum over its character n-grams.
"""

import numpy as np

from streamjury.kernels import Array, kernel
from streamjury.members.member import Member, Parts
from streamjury.members.tables import gather
from streamjury.text.features import gram_keys, pair_keys, term_weights, word_weights
from streamjury.text.keys import MISSING, build_index, find_all
from streamjury.text.tokens import Tokens


class Ngram(Member):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        arrays = parts.arrays
        self._words, self._pairs, self._grams = (
            arrays[name].astype(np.float32) for name in ("words", "pairs", "grams")
        )
        self._pair_index = build_index(arrays["pair_keys"])
        self._gram_index = build_index(arrays["gram_keys"])

    def score(self, tokens: Tokens) -> Array:
        sums = np.zeros((tokens.size, self._words.shape[1]), np.float32)

        weights = word_weights(tokens, self.parts.settings["lead"])
        _add_rows(sums, self._words, tokens.rows, weights, tokens.bounds)

        unknown = np.flatnonzero(tokens.rows == MISSING)
        grams, bounds = gram_keys(tokens.plain, tokens.starts[unknown], tokens.ends[unknown])
        rows = find_all(self._gram_index, grams)
        spelled = spell(self._grams, rows, bounds, self.parts.settings["spelling"])
        rows, bounds = np.arange(len(unknown), dtype=np.int32), unknown.searchsorted(tokens.bounds)
        _add_rows(sums, spelled, rows, weights[unknown], bounds)

        pairs, bounds = pair_keys(tokens.keys, tokens.negated, tokens.bounds)
        rows = find_all(self._pair_index, pairs)
        _add_rows(sums, self._pairs, rows, term_weights(pairs, bounds), bounds)

        return _per_length(sums) + self.parts.arrays["bias"]


def spell(grams: Array, rows: Array, bounds: Array, length: float) -> Array:
    """The row of each word from the rows of its character n-grams, as a vector of this length."""
    sums = np.zeros((len(bounds) - 1, grams.shape[1]), np.float32)
    _add_rows(sums, grams, rows, np.ones(len(rows), np.float32), bounds)
    return np.column_stack([_per_length(sums), sums[:, -1] > 0]) * np.float32(length)


@kernel
def _per_length(sums: Array) -> Array:
    scaled = np.empty((len(sums), sums.shape[1] - 1), np.float32)
    for run in range(len(sums)):
        length = np.sqrt(max(sums[run, -1], np.float32(1e-12)))
        for label in range(scaled.shape[1]):
            scaled[run, label] = sums[run, label] / length
    return scaled


@kernel
def _add_rows(sums: Array, table: Array, rows: Array, weights: Array, bounds: Array) -> None:
    """Add each run's weighted rows to its sums. Lengths add as squares."""
    labels = table.shape[1] - 1
    found, shares = np.empty(len(rows), np.uint32), np.empty(len(rows), np.float32)
    for run in range(len(sums)):
        for at in range(gather(rows, weights, bounds[run], bounds[run + 1], found, shares)):
            row, weight = found[at], shares[at]
            for label in range(labels):
                sums[run, label] += weight * table[row, label]
            sums[run, labels] += (weight * table[row, labels]) ** 2
