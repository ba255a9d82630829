"""`ngram`: a linear model on the TF-IDF of words, pairs of words and character n-grams.

In each table, a row has a weight for each label, times the feature's IDF, and then the length of
the feature's vector. A known word's row already holds the sum over its character n-grams.
"""

from typing import Any, NamedTuple

import numpy as np

from streamjury.kernels import Array, inlined, kernel
from streamjury.members.member import Parts, TableMember
from streamjury.members.tables import sum_rows
from streamjury.text.features import gram_keys, pair_keys, term_weights, word_weights
from streamjury.text.keys import MISSING, build_index, find_all
from streamjury.text.runs import choose
from streamjury.text.tokens import Tokens


class Ngram(TableMember):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        arrays, settings = parts.arrays, parts.settings
        tables: list[Any] = [
            *(arrays[name].astype(np.float32) for name in ("words", "pairs", "grams", "bias")),
            *(build_index(arrays[name]) for name in ("pair_keys", "gram_keys")),
            *(float(settings[name]) for name in ("spelling", "lead")),
        ]
        self.compiled = NgramTables(*tables)


class NgramTables(NamedTuple):
    words: Array
    pairs: Array
    grams: Array
    bias: Array
    pair_index: Array
    gram_index: Array
    spelling: float
    lead: float

    @kernel
    def score(self, tokens: Tokens) -> Array:
        weights = word_weights(tokens, self.lead)
        known = sum_rows(self.words, tokens.rows, weights, tokens.bounds, True)

        places, bounds = choose((tokens.rows == MISSING) & (weights != 0), tokens.bounds)
        places = places[: bounds[-1]]
        keys, gram_bounds = gram_keys(tokens.plain, tokens.starts[places], tokens.ends[places])
        spelled = spell(self.grams, find_all(self.gram_index, keys), gram_bounds, self.spelling)
        rows = np.arange(len(places), dtype=np.int32)
        unknown = sum_rows(spelled, rows, weights[places], bounds, True)

        keys, bounds = pair_keys(tokens.keys, tokens.negated, tokens.bounds)
        rows = find_all(self.pair_index, keys)
        places, bounds = choose(rows != MISSING, bounds)
        rows = rows[places[: bounds[-1]]]
        weights = term_weights(rows.view(np.uint32), bounds)
        paired = sum_rows(self.pairs, rows, weights, bounds, True)

        scores = np.empty((len(known), len(self.bias)), np.float32)
        for text in range(len(scores)):
            length = _length(known[text, -1] + unknown[text, -1] + paired[text, -1])
            for label in range(len(self.bias)):
                total = known[text, label] + unknown[text, label] + paired[text, label]
                scores[text, label] = total / length + self.bias[label]
        return scores


@kernel
def spell(grams: Array, rows: Array, bounds: Array, length: float) -> Array:
    """The row of each word from the rows of its character n-grams, as a vector of this length."""
    sums = sum_rows(grams, rows, np.ones(len(rows), np.float32), bounds, True)
    for word in range(len(sums)):
        squares = sums[word, -1]
        scale = np.float32(length) / _length(squares)
        for label in range(sums.shape[1] - 1):
            sums[word, label] *= scale
        sums[word, -1] = length if squares > 0 else 0
    return sums


@inlined
def _length(squares: Any) -> Any:
    return np.sqrt(max(squares, np.float32(1e-12)))
