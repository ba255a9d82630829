"""Kernels that read token tables. A table has a row for each word or feature."""

import numpy as np

from streamjury.kernels import Array, inlined, kernel
from streamjury.text.keys import MISSING

# From this many columns on, a row is worth the set-up of a vector loop.
_WIDE = 24


@kernel
def sum_rows(
    table: Array, rows: Array, weights: Array, bounds: Array, last_squared: bool = False
) -> Array:
    """For each run, the weighted sum of its rows. MISSING rows add nothing.

    With `last_squared`, the last column holds lengths, which add as squares.
    """
    width = table.shape[1]
    sums = np.zeros((len(bounds) - 1, width), np.float32)
    found, shares = np.empty(len(rows), np.uint32), np.empty(len(rows), np.float32)
    if len(table):
        touch(table, rows, shares)
    for run in range(len(sums)):
        count = _gather(rows, weights, bounds[run], bounds[run + 1], found, shares)
        if width >= _WIDE:
            for at in range(count):
                row, share = found[at], shares[at]
                for column in range(width):
                    sums[run, column] += share * table[row, column]
        else:
            for column in range(0, width - last_squared, 4):
                _sum_four_columns(table, found, shares, count, column, sums, run)
        if last_squared:
            squares = np.float32(0)
            for at in range(count):
                squares += (shares[at] * table[found[at], np.uint64(width - 1)]) ** 2
            sums[run, width - 1] = squares
    return sums


@inlined
def touch(table: Array, rows: Array, scratch: Array) -> None:
    """Bring the rows into the cache. In one loop with no branch, their waits overlap."""
    for at in range(len(rows)):
        scratch[at] = table[np.uint64(max(rows[at], 0)), -1]


@inlined
def _gather(rows: Array, weights: Array, start: int, end: int, found: Array, shares: Array) -> int:
    """Copy the rows that count, and their weights, with no branch to mispredict."""
    count = 0
    for at in range(np.uint64(start), np.uint64(end)):
        found[np.uint64(count)], shares[np.uint64(count)] = rows[at], weights[at]
        count += (rows[at] != MISSING) & (weights[at] != 0)
    return count


@inlined
def _sum_four_columns(
    table: Array, found: Array, shares: Array, count: int, first: int, sums: Array, run: int
) -> None:
    """Four sums stay in registers. Past the table's edge, its last column is summed again."""
    last = table.shape[1] - 1
    i, j = np.uint64(first), np.uint64(min(first + 1, last))
    k, m = np.uint64(min(first + 2, last)), np.uint64(min(first + 3, last))
    a = b = c = d = np.float32(0)
    for at in range(count):
        row, share = found[at], shares[at]
        a, b = a + share * table[row, i], b + share * table[row, j]
        c, d = c + share * table[row, k], d + share * table[row, m]
    sums[run, i], sums[run, j], sums[run, k], sums[run, m] = a, b, c, d


@kernel
def dense(inputs: Array, weights: Array, bias: Array) -> Array:
    """`inputs @ weights + bias`. BLAS would round a row differently in batches of other sizes."""
    outputs = np.empty((len(inputs), len(bias)), np.float32)
    for row in range(len(inputs)):
        for column in range(len(bias)):
            outputs[row, column] = bias[column]
        # Four features to a pass, so that each output is loaded and stored less often.
        whole = inputs.shape[1] // 4 * 4
        for at in range(0, whole, 4):
            a, b = inputs[row, at], inputs[row, at + 1]
            c, d = inputs[row, at + 2], inputs[row, at + 3]
            for column in range(len(bias)):
                outputs[row, column] += (a * weights[at, column] + b * weights[at + 1, column]) + (
                    c * weights[at + 2, column] + d * weights[at + 3, column]
                )
        for at in range(whole, inputs.shape[1]):
            for column in range(len(bias)):
                outputs[row, column] += inputs[row, at] * weights[at, column]
    return outputs
