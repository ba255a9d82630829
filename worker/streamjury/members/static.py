"""`static`: word vectors distilled from an encoder, pooled, under a small head."""

from operator import itemgetter

import numpy as np

from streamjury.kernels import Array, kernel
from streamjury.members.member import Member
from streamjury.members.tables import dense, touch
from streamjury.text.keys import MISSING
from streamjury.text.tokens import Tokens

_ARRAYS = itemgetter("words", "hidden", "hidden_bias", "output", "output_bias")


class Static(Member):
    """The table has a row of bytes for each word, and then one for each word under a negation."""

    def score(self, tokens: Tokens) -> Array:
        return _score(tokens.rows, tokens.negated, tokens.bounds, *_ARRAYS(self.parts.arrays))


@kernel
def _score(
    rows: Array,
    negated: Array,
    bounds: Array,
    words: Array,
    hidden: Array,
    hidden_bias: Array,
    output: Array,
    output_bias: Array,
) -> Array:
    units = dense(pool(words, rows, negated, bounds), hidden, hidden_bias)
    return dense(np.maximum(units, np.float32(0)), output, output_bias)


@kernel
def pool(table: Array, rows: Array, negated: Array, bounds: Array) -> Array:
    """For each text, the maximum of its words' rows and then their mean."""
    words, width = len(table) // 2, table.shape[1]
    pooled = np.empty((len(bounds) - 1, 2 * width), np.float32)
    highest, total = np.empty(width, np.uint8), np.empty(width, np.int32)
    touch(table, rows, np.empty(len(rows), np.uint8))
    for text in range(len(pooled)):
        count = 0
        for column in range(width):
            highest[column] = total[column] = 0
        for token in range(bounds[text], bounds[text + 1]):
            if rows[token] != MISSING:
                row, count = np.uint64(rows[token] + words * negated[token]), count + 1
                for column in range(width):
                    highest[column] = max(highest[column], table[row, column])
                    total[column] += table[row, column]
        share = np.float32(1 / max(count, 1))
        for column in range(width):
            pooled[text, column] = highest[column]
            pooled[text, width + column] = np.float32(total[column]) * share
    return pooled
