"""How good a set of verdicts is."""

from typing import Any

import numpy as np

from streamjury.kernels import Array

_RESAMPLES = 1000
_BINS = 10


def score_votes(targets: Array, votes: Array) -> dict[str, Any]:
    """Accuracy and the macro scores, with 95% bootstrap intervals."""
    cells, counts = np.unique(np.column_stack([targets, votes]), axis=0, return_counts=True)
    random = np.random.default_rng(0)
    resampled = random.multinomial(len(targets), counts / len(targets), _RESAMPLES)
    scores = {
        name: round(float(value[0]), 4) for name, value in _scores(cells, counts[None]).items()
    }
    intervals = {
        name: np.percentile(values, [2.5, 97.5]).round(4).tolist()
        for name, values in _scores(cells, resampled).items()
    }
    return scores | {"intervals": intervals}


def calibration_error(targets: Array, probabilities: Array) -> float:
    """The mean gap between confidence and accuracy, over ten equal bands of confidence."""
    confidence = probabilities.max(1)
    bands = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    gaps = np.bincount(bands, confidence - (probabilities.argmax(1) == targets))
    return round(float(np.abs(gaps).sum() / len(targets)), 4)


def log_loss(targets: Array, probabilities: Array, weights: Array) -> float:
    right = probabilities[np.arange(len(targets)), targets]
    return float(np.average(-np.log(right + 1e-9), weights=weights))


def _scores(cells: Array, counts: Array) -> dict[str, Array]:
    """Each row of `counts` fills the confusion matrix's `cells`, given as (target, vote)."""
    labels = np.arange(cells.max() + 1)
    is_target, is_vote = cells[:, :1] == labels, cells[:, 1:] == labels
    counts = counts.astype(float)
    right, wanted, given = counts @ (is_target & is_vote), counts @ is_target, counts @ is_vote
    present = (wanted + given > 0).sum(1)
    return {
        "accuracy": right.sum(1) / counts.sum(1),
        "macro_precision": (right / np.maximum(given, 1)).sum(1) / present,
        "macro_recall": (right / np.maximum(wanted, 1)).sum(1) / present,
        "macro_f1": (2 * right / np.maximum(wanted + given, 1)).sum(1) / present,
    }
