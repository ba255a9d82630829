"""Kernels that read token tables. A table has a row for each word or feature.

Each goes through a table's columns some lanes at a time. The last lanes are moved back to end at
the table's edge, so a column may be worked out twice, and nothing past the edge is read.
"""

import numpy as np

from streamjury.kernels import Array, Arrays, item, kernel, step
from streamjury.lanes import load, prefetch, store, zeros
from streamjury.text.keys import MISSING
from streamjury.text.runs import AHEAD, choose


@kernel
def sum_rows(
    table: Array, rows: Array, weights: Array, bounds: Array, last_squared: bool = False
) -> Array:
    """For each run, the weighted sum of its rows. MISSING rows add nothing.

    With `last_squared`, the last column holds lengths, which add as squares.
    """
    table, counts = np.ascontiguousarray(table), np.empty(len(rows), np.bool_)
    for at in range(len(rows)):
        counts[at] = (rows[at] != MISSING) & (weights[at] != 0)
    terms = rows, weights, *choose(counts, bounds)
    sums = np.empty((len(bounds) - 1, table.shape[1]), np.float32)
    if table.shape[1] > 8:
        _sum_runs(table, terms, last_squared, sums, 8)
    elif table.shape[1] >= 4:
        _sum_runs(table, terms, last_squared, sums, 4)
    else:
        _sum_runs(table, terms, last_squared, sums, 1)
    return sums


@step
def _sum_runs(table: Array, terms: Arrays, last_squared: bool, sums: Array, lanes: int) -> None:
    """Two sets of lanes at a time, so that most tables take one pass."""
    (rows, weights, places, bounds), width = terms, table.shape[1]
    for run in range(len(sums)):
        squares = np.float32(0)
        for first in range(0, width, 2 * lanes):
            left, right = min(first, width - lanes), min(first + lanes, width - lanes)
            lefts = rights = zeros(np.float32, lanes)
            last, squares = np.uint64(right + lanes - 1), np.float32(0)
            for at in range(bounds[run], bounds[run + 1]):
                later = rows[item(places, at + AHEAD)] * width
                prefetch(table, later + left)
                prefetch(table, later + right + lanes - 1)
                row, weight = rows[item(places, at)], weights[item(places, at)]
                lefts = lefts + load(table, row * width + left, lanes) * weight
                rights = rights + load(table, row * width + right, lanes) * weight
                squares += (table[np.uint64(row), last] * weight) ** 2
            store(sums, run * width + left, lefts)
            store(sums, run * width + right, rights)
        if last_squared:
            sums[run, width - 1] = squares


@kernel
def dense(inputs: Array, weights: Array, bias: Array) -> Array:
    """`inputs @ weights + bias`. BLAS would round a row differently in batches of other sizes."""
    weights, bias = np.ascontiguousarray(weights), np.ascontiguousarray(bias)
    outputs = np.empty((len(inputs), len(bias)), np.float32)
    if len(bias) >= 32:
        _multiply(inputs, weights, bias, outputs, 32)
    elif len(bias) >= 8:
        _multiply(inputs, weights, bias, outputs, 8)
    else:
        _multiply(inputs, weights, bias, outputs, 1)
    return outputs


@step
def _multiply(inputs: Array, weights: Array, bias: Array, outputs: Array, lanes: int) -> None:
    width, whole = len(bias), inputs.shape[1] // 4 * 4
    for row in range(len(inputs)):
        for first in range(0, width, lanes):
            column = min(first, width - lanes)
            total = load(bias, column, lanes)
            # Four features to a step, so that fewer additions wait for the one before.
            for at in range(0, whole, 4):
                a = load(weights, at * width + column, lanes) * inputs[row, at]
                b = load(weights, (at + 1) * width + column, lanes) * inputs[row, at + 1]
                c = load(weights, (at + 2) * width + column, lanes) * inputs[row, at + 2]
                d = load(weights, (at + 3) * width + column, lanes) * inputs[row, at + 3]
                total = total + ((a + b) + (c + d))
            for at in range(whole, inputs.shape[1]):
                total = total + load(weights, at * width + column, lanes) * inputs[row, at]
            store(outputs, row * width + column, total)
