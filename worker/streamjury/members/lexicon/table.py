"""`lexicon` as a table: a word's row says how much its polarities speak for each label."""

from typing import NamedTuple

import numpy as np

from streamjury.kernels import Array, kernel
from streamjury.members.member import Parts, TableMember
from streamjury.members.tables import dense
from streamjury.text.keys import MISSING
from streamjury.text.tokens import Tokens

_SUM, _NEGATED_SUM, _HIGHEST, _LOWEST = range(4)


class Table(TableMember):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        words = parts.arrays["words"].astype(np.float32)
        self.compiled = LexiconTables(words, parts.arrays["weights"], parts.arrays["bias"])


class LexiconTables(NamedTuple):
    words: Array
    weights: Array
    bias: Array

    @kernel
    def score(self, tokens: Tokens) -> Array:
        pooled = pool(self.words, tokens.rows, tokens.negated, tokens.bounds)
        return dense(pooled, self.weights, self.bias)


@kernel
def pool(table: Array, rows: Array, negated: Array, bounds: Array) -> Array:
    """For each text: the sums of its plain and its negated rows, and the plain ones' extremes."""
    texts, width = len(bounds) - 1, table.shape[1]
    pooled = np.zeros((texts, 4, width), np.float32)
    for text in range(texts):
        for token in range(bounds[text], bounds[text + 1]):
            if rows[token] == MISSING:
                continue
            for column in range(width):
                value = table[rows[token], column]
                if negated[token]:
                    pooled[text, _NEGATED_SUM, column] += value
                else:
                    pooled[text, _SUM, column] += value
                    pooled[text, _HIGHEST, column] = max(pooled[text, _HIGHEST, column], value)
                    pooled[text, _LOWEST, column] = min(pooled[text, _LOWEST, column], value)
    return pooled.reshape(texts, 4 * width)
