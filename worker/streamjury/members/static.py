"""`static`: word vectors distilled from an encoder, pooled, under a small head."""

from typing import NamedTuple

import numpy as np

from streamjury.kernels import Array, Arrays, item, kernel, step
from streamjury.lanes import load, prefetch, store, widened, zeros
from streamjury.members.member import Parts, TableMember
from streamjury.members.tables import dense
from streamjury.text.keys import MISSING
from streamjury.text.runs import AHEAD, choose
from streamjury.text.tokens import Tokens


class Static(TableMember):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self.compiled = StaticTables._make(parts.arrays[name] for name in StaticTables._fields)


class StaticTables(NamedTuple):
    words: Array  # a row of bytes for each word, and then one for each word under a negation
    hidden: Array
    hidden_bias: Array
    output: Array
    output_bias: Array

    @kernel
    def score(self, tokens: Tokens) -> Array:
        pooled = pool(self.words, tokens.rows, tokens.negated, tokens.bounds)
        units = np.maximum(dense(pooled, self.hidden, self.hidden_bias), np.float32(0))
        return dense(units, self.output, self.output_bias)


@kernel
def pool(table: Array, rows: Array, negated: Array, bounds: Array) -> Array:
    """For each text, the maximum of its words' rows and then their mean."""
    table = np.ascontiguousarray(table)
    words = rows, negated, *choose(rows != MISSING, bounds)
    pooled = np.empty((len(bounds) - 1, 2 * table.shape[1]), np.float32)
    if table.shape[1] >= 32:
        _pool_runs(table, words, pooled, 32)
    else:
        _pool_runs(table, words, pooled, 1)
    return pooled


@step
def _pool_runs(table: Array, words: Arrays, pooled: Array, lanes: int) -> None:
    (rows, negated, places, bounds), width = words, table.shape[1]
    for text in range(len(pooled)):
        share = np.float32(1 / max(bounds[text + 1] - bounds[text], 1))
        for first in range(0, width, lanes):
            column = min(first, width - lanes)
            highest, total = zeros(np.uint8, lanes), zeros(np.int32, lanes)
            for at in range(bounds[text], bounds[text + 1]):
                prefetch(table, rows[item(places, at + AHEAD)] * width + min(2 * first, width - 1))
                row = rows[item(places, at)] + len(table) // 2 * negated[item(places, at)]
                values = load(table, row * width + column, lanes)
                highest, total = max(highest, values), total + widened(values, np.int32)
            store(pooled, 2 * text * width + column, widened(highest, np.float32))
            store(pooled, (2 * text + 1) * width + column, widened(total, np.float32) * share)
