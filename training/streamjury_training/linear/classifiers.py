"""Linear classifiers from scikit-learn, as a column of weights for every label of the corpus."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from streamjury.kernels import Array


class Linear(NamedTuple):
    weights: Array  # a row for each feature
    bias: Array

    def __call__(self, features: Any) -> Array:
        return features @ self.weights + self.bias


def fit_svm(features: Any, targets: Array, counts_for: Array, labels: int, cost: float) -> Linear:
    svm = LinearSVC(C=cost, tol=1e-3, random_state=0)
    return _fit(svm, features, targets, counts_for, labels, absent_bias=-1.5)


def fit_logistic(
    features: Array, targets: Array, counts_for: Array, labels: int, cost: float
) -> Linear:
    """On centred features of unit variance overall, so that `cost` means the same for any."""
    mean, spread = features.mean(0), np.sqrt(features.var(0).mean()) or 1
    logistic = LogisticRegression(C=cost, max_iter=300)
    scaled = _fit(
        logistic, (features - mean) / spread, targets, counts_for, labels, absent_bias=-10
    )
    weights = scaled.weights / spread
    return Linear(weights.astype(np.float32), (scaled.bias - mean @ weights).astype(np.float32))


def _fit(
    classifier: Any,
    features: Any,
    targets: Array,
    counts_for: Array,
    labels: int,
    absent_bias: float,
) -> Linear:
    weights = np.zeros((features.shape[1], labels), np.float32)
    bias = np.full(labels, absent_bias, np.float32)
    present = np.unique(targets)
    if len(present) == 1 or not features.shape[1]:
        bias[present] = 0
        return Linear(weights, bias)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        classifier.fit(features, targets, sample_weight=counts_for)
    # For two labels, scikit-learn gives the second one's weights alone.
    signs = np.array([-1, 1]) / (1 if isinstance(classifier, LinearSVC) else 2)
    signs = signs if len(present) == 2 else np.ones(1)
    weights[:, present] = classifier.coef_.T * signs
    bias[present] = classifier.intercept_ * signs
    return Linear(weights, bias)
