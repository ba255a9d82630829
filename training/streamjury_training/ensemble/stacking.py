"""The meta-models of stacking: a pooled one with few weights, and a full one."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from streamjury_training.ensemble.heldout import Heldout
from streamjury_training.evaluation.metrics import log_loss
from streamjury_training.linear.classifiers import Linear, fit_logistic

_ROWS_PER_WEIGHT = 20


def fit_meta_model(heldout: Heldout) -> Linear:
    """The full one, where there are rows enough for it and it does better on other rows."""
    labels = heldout.columns[0].shape[1]
    affordable = len(heldout.targets) >= _ROWS_PER_WEIGHT * len(heldout.scores) * labels**2
    if affordable and cross_validated_loss(_full, heldout) < cross_validated_loss(pooled, heldout):
        return _full(heldout)
    return pooled(heldout)


def cross_validated_loss(fit: Callable[[Heldout], Linear], heldout: Heldout) -> float:
    shares = heldout.across_folds(lambda seen, new: softmax(fit(seen)(np.hstack(new.columns)), 1))
    return log_loss(heldout.targets, shares, heldout.weights)


def pooled(heldout: Heldout) -> Linear:
    """Logistic regression with one weight for each member and one bias for each label.

    The priors keep a fit on few rows near the plain mean of the members' scores.
    """
    scores = np.stack(heldout.columns, axis=-1).astype(float)
    scores -= scores.mean(1, keepdims=True)
    rows, labels, members = scores.shape
    spreads = scores.std((0, 1)) + 1e-6
    scores /= spreads
    wanted, counts_for = np.eye(labels)[heldout.targets], heldout.weights[:, None]
    prior = np.concatenate([np.full(members, 1 / members), np.zeros(labels)])
    strength = np.concatenate([np.full(members, 1.0), np.full(labels, 10.0)])

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        shares = softmax(scores @ values[:members] + values[members:], axis=1)
        errors = counts_for * (shares - wanted)
        slope = np.concatenate([np.tensordot(errors, scores), errors.sum(0)])
        total = -np.sum(counts_for * wanted * np.log(shares + 1e-300))
        pull = strength * (values - prior)
        return (total + pull @ (values - prior) / 2) / rows, (slope + pull) / rows

    bounds = [(0.01, None)] * members + [(None, None)] * labels
    values = minimize(loss, prior, jac=True, bounds=bounds, method="L-BFGS-B").x
    weights = np.kron((values[:members] / spreads)[:, None], np.eye(labels))
    return Linear(weights.astype(np.float32), values[members:].astype(np.float32))


def _full(heldout: Heldout) -> Linear:
    labels = heldout.columns[0].shape[1]
    return fit_logistic(np.hstack(heldout.columns), heldout.targets, heldout.weights, labels, 0.1)
