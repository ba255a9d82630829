"""Kernels that read token tables. A table has a row for each word or feature."""

import numpy as np

from streamjury.kernels import Array, kernel
from streamjury.text.keys import MISSING


@kernel
def sum_rows(table: Array, rows: Array, weights: Array, bounds: Array) -> Array:
    """For each run, the weighted sum of its rows. MISSING rows add nothing."""
    sums = np.zeros((len(bounds) - 1, table.shape[1]), np.float32)
    for run in range(len(sums)):
        for at in range(bounds[run], bounds[run + 1]):
            row, weight = rows[at], weights[at]
            if row != MISSING and weight != 0:
                for column in range(table.shape[1]):
                    sums[run, column] += weight * table[row, column]
    return sums


@kernel
def dense(inputs: Array, weights: Array, bias: Array) -> Array:
    """`inputs @ weights + bias`. BLAS would round a row differently in batches of other sizes."""
    outputs = np.empty((len(inputs), len(bias)), np.float32)
    for row in range(len(inputs)):
        for column in range(len(bias)):
            outputs[row, column] = bias[column]
        for feature in range(inputs.shape[1]):
            value = inputs[row, feature]
            for column in range(len(bias)):
                outputs[row, column] += value * weights[feature, column]
    return outputs
