"""A linear SVM for more features than memory holds: dual coordinate descent (Hsieh et al. 2008).

It solves the problem of scikit-learn's `LinearSVC`, for all labels in one pass over the features.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from streamjury.kernels import Array, kernel
from streamjury_training.linear.classifiers import Linear
from streamjury_training.progress import steps

_MOST_PASSES = 40
_TOLERANCE = 0.03  # the root of a row's mean squared slope, summed over the labels


def fit_sparse_svm(
    features_of: Callable[[Array], sparse.csr_array],
    parts: int,
    targets: Array,
    costs: Array,
    labels: int,
) -> Linear:
    """`features_of` is asked for one of `parts` equal shares of the rows at a time."""
    random, rows = np.random.default_rng(0), np.arange(len(targets))
    if parts == 1:
        features_of = features_of(rows).__getitem__
    weights = np.zeros((features_of(rows[:1]).shape[1], labels), np.float32)
    bias, duals = np.zeros(labels, np.float32), np.zeros((len(rows), labels), np.float32)
    for number in range(1, _MOST_PASSES + 1):
        slopes, shares = 0.0, np.array_split(random.permutation(rows), parts)
        for some in steps(shares, f"Fitting the SVM, pass {number}"):
            features = features_of(some)
            matrix = features.data, features.indices, features.indptr
            slopes += _descend(*matrix, some, targets, costs, duals, weights, bias)
        if slopes < _TOLERANCE**2 * len(targets):
            break
    return Linear(weights, bias)


@kernel
def _descend(
    values: Array,
    columns: Array,
    bounds: Array,
    rows: Array,
    targets: Array,
    costs: Array,
    duals: Array,
    weights: Array,
    bias: Array,
) -> float:
    """One step for each row and label. Returns the sum of the squared slopes that it met."""
    scores, moves, slopes = np.empty_like(bias), np.empty_like(bias), 0.0
    for line, row in enumerate(rows):
        scores[:], square, slack = bias, 1.0, 0.5 / costs[row]
        for at in range(bounds[line], bounds[line + 1]):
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
            for at in range(bounds[line], bounds[line + 1]):
                value, own = values[at], weights[columns[at]]
                for label in range(len(bias)):
                    own[label] += value * moves[label]
    return slopes
