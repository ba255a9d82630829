"""Kernels that read token tables. A table has a row for each word or feature."""

import numpy as np

from streamjury.kernels import Array, inlined, kernel
from streamjury.text.keys import MISSING

# From this many columns on, a row is worth the set-up of a vector loop.
_WIDE = 8


@kernel
def sum_rows(table: Array, rows: Array, weights: Array, bounds: Array) -> Array:
    """For each run, the weighted sum of its rows. MISSING rows add nothing."""
    sums = np.zeros((len(bounds) - 1, table.shape[1]), np.float32)
    found, shares = np.empty(len(rows), np.uint32), np.empty(len(rows), np.float32)
    for run in range(len(sums)):
        count = gather(rows, weights, bounds[run], bounds[run + 1], found, shares)
        if table.shape[1] < _WIDE:
            for column in range(table.shape[1]):
                total = np.float32(0)
                for at in range(count):
                    total += shares[at] * table[found[at], column]
                sums[run, column] = total
        else:
            for at in range(count):
                for column in range(table.shape[1]):
                    sums[run, column] += shares[at] * table[found[at], column]
    return sums


@inlined
def gather(rows: Array, weights: Array, start: int, end: int, found: Array, shares: Array) -> int:
    """Copy the rows that count, and their weights, with no branch to mispredict."""
    count = 0
    for at in range(start, end):
        found[count], shares[count] = rows[at], weights[at]
        count += (rows[at] != MISSING) & (weights[at] != 0)
    return count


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
