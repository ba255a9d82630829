"""`graph-skipgram`: an SVM on the PageRank scores of lemmas and the scores of skip-grams.

Each feature is a sum over terms, so a term's row is its features times the SVM's weights.
"""

import numpy as np

from streamjury.kernels import Array, kernel
from streamjury.members.member import Member, Parts
from streamjury.members.tables import sum_rows
from streamjury.text.keys import MISSING, build_index, find_all, pair_key
from streamjury.text.tokens import Tokens

MOST_SKIPPED = 2


class GraphSkipgram(Member):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        arrays = parts.arrays
        self._words = arrays["words"].astype(np.float32)
        self._pairs = [
            (arrays[name].astype(np.float32), build_index(arrays[f"{name}_keys"]))
            for name in ("bigrams", "skipgrams")
        ]

    def score(self, tokens: Tokens) -> Array:
        ones = np.ones(len(tokens.rows), np.float32)
        sums = sum_rows(self._words, tokens.rows, ones, tokens.bounds)
        pairs = pair_terms(tokens, self.parts.arrays["lemmas"])
        for (table, index), (keys, weights, bounds) in zip(self._pairs, pairs, strict=True):
            sums += sum_rows(table, find_all(index, keys), weights, bounds)
        return sums + self.parts.arrays["bias"]


def pair_terms(tokens: Tokens, lemmas: Array) -> list[tuple[Array, Array, Array]]:
    """Bigrams of lemmas, and skip-grams of words. An unknown word is its own lemma."""
    lemma_keys = np.where(tokens.rows == MISSING, tokens.keys, lemmas[tokens.rows])
    return [
        skip_grams(lemma_keys, tokens.bounds, 0),
        skip_grams(tokens.keys, tokens.bounds, MOST_SKIPPED),
    ]


@kernel
def skip_grams(keys: Array, bounds: Array, most_skipped: int) -> tuple[Array, Array, Array]:
    """For each text, its pairs of tokens, and what share of its span each pair fills."""
    pairs = np.empty((most_skipped + 1) * len(keys), np.uint32)
    weights = np.empty(len(pairs), np.float32)
    pair_bounds = np.zeros_like(bounds)
    count = 0
    for text in range(len(bounds) - 1):
        for first in range(bounds[text], bounds[text + 1]):
            for second in range(first + 1, min(first + most_skipped + 2, bounds[text + 1])):
                pairs[count] = pair_key(keys[first], keys[second])
                weights[count] = 2 / (second - first + 1)
                count += 1
        pair_bounds[text + 1] = count
    return pairs[:count], weights[:count], pair_bounds
