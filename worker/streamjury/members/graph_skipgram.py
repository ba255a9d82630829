"""`graph-skipgram`: an SVM on the PageRank scores of lemmas and the scores of skip-grams.

Each feature is a sum over terms, so a term's row is its features times the SVM's weights.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from streamjury.kernels import Array, Arrays, kernel
from streamjury.members.member import Parts, TableMember
from streamjury.members.tables import sum_rows
from streamjury.text.keys import MISSING, build_index, find_all, pair_key
from streamjury.text.tokens import Tokens

MOST_SKIPPED = 2
Terms: TypeAlias = tuple[Array, Array, Array]  # keys, weights and bounds


class GraphSkipgram(TableMember):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        arrays, pairs = parts.arrays, ("bigrams", "skipgrams")
        self.compiled = SkipgramTables(
            arrays["words"].astype(np.float32),
            arrays["lemmas"],
            tuple(arrays[name].astype(np.float32) for name in pairs),
            tuple(build_index(arrays[f"{name}_keys"]) for name in pairs),
            arrays["bias"],
        )


class SkipgramTables(NamedTuple):
    words: Array
    lemmas: Array
    pairs: Arrays  # a table for each kind that `pair_terms` gives
    indexes: Arrays
    bias: Array

    @kernel
    def score(self, tokens: Tokens) -> Array:
        ones = np.ones(len(tokens.rows), np.float32)
        sums = sum_rows(self.words, tokens.rows, ones, tokens.bounds)
        for kind, (keys, weights, bounds) in enumerate(pair_terms(tokens, self.lemmas)):
            more = sum_rows(self.pairs[kind], find_all(self.indexes[kind], keys), weights, bounds)
            for text, label in np.ndindex(sums.shape):
                sums[text, label] += more[text, label]
        for text, label in np.ndindex(sums.shape):
            sums[text, label] += self.bias[label]
        return sums


@kernel
def pair_terms(tokens: Tokens, lemmas: Array) -> tuple[Terms, Terms]:
    """Bigrams of lemmas, and skip-grams of words. An unknown word is its own lemma."""
    keys = np.empty_like(tokens.keys)
    for token, row in enumerate(tokens.rows):
        keys[token] = tokens.keys[token] if row == MISSING else lemmas[row]
    return skip_grams(keys, tokens.bounds, 0), skip_grams(tokens.keys, tokens.bounds, MOST_SKIPPED)


@kernel
def skip_grams(keys: Array, bounds: Array, most_skipped: int) -> Terms:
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
