"""A linear SVM for more features than memory holds: dual coordinate descent (Hsieh et al. 2008).

It solves the problem of scikit-learn's `LinearSVC`, for all labels in one pass over the features.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from scipy import sparse

from streamjury.kernels import Array, kernel
from streamjury_training.linear import Linear
from streamjury_training.progress import steps

_MOST_PASSES = 40
_TOLERANCE = 0.01  # the root of a row's mean squared slope, summed over the labels


def fit_sparse_svm(
    features_of: Callable[[Array], sparse.csr_array],
    parts: int,
    targets: Array,
    costs: Array,
    labels: int,
) -> Linear:
    """`features_of` is asked for some of the rows at a time, of which there are `parts` sets."""
    random = np.random.default_rng(0)
    rows_of = np.array_split(random.permutation(len(targets)), parts)
    part = lru_cache(1)(lambda at: features_of(rows_of[at]))
    weights, bias = np.zeros((part(0).shape[1], labels), np.float32), np.zeros(labels, np.float32)
    duals = [np.zeros((len(rows), labels), np.float32) for rows in rows_of]
    for number in range(1, _MOST_PASSES + 1):
        slopes = 0.0
        for at in steps(range(parts), f"Fitting the SVM, pass {number}"):
            rows, features = rows_of[at], part(at)
            matrix = features.data, features.indices, features.indptr
            order = random.permutation(len(rows))
            slopes += _descend(*matrix, order, targets[rows], costs[rows], duals[at], weights, bias)
        if slopes < _TOLERANCE**2 * len(targets):
            break
    return Linear(weights, bias)


@kernel
def _descend(
    values: Array,
    columns: Array,
    bounds: Array,
    order: Array,
    targets: Array,
    costs: Array,
    duals: Array,
    weights: Array,
    bias: Array,
) -> float:
    """One step for each row and label. Returns the sum of the squared slopes that it met."""
    scores, moves, slopes = np.empty_like(bias), np.empty_like(bias), 0.0
    for row in order:
        scores[:], square, slack = bias, 1.0, 0.5 / costs[row]
        for at in range(bounds[row], bounds[row + 1]):
            value, own = values[at], weights[columns[at]]
            square += value * value
            for label in range(len(bias)):
                scores[label] += value * own[label]
        for label in range(len(bias)):
            sign = 1 if label == targets[row] else -1
            slope = sign * scores[label] - 1 + slack * duals[row, label]
            step = max(-slope / (square + slack), -duals[row, label])
            duals[row, label] += step
            moves[label] = sign * step
            slopes += (step * (square + slack)) ** 2
        if moves.any():
            bias += moves
            for at in range(bounds[row], bounds[row + 1]):
                value, own = values[at], weights[columns[at]]
                for label in range(len(bias)):
                    own[label] += value * moves[label]
    return slopes
