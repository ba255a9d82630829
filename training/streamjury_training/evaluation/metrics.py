"""How good a set of verdicts is."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from streamjury.kernels import Array

SCORES = ("accuracy", "macro_precision", "macro_recall", "macro_f1")
BANDS = 10
DEVIATIONS = 1.96  # to each side, for an interval of 95%
_RESAMPLES = 1000
_CELLS_RESAMPLED = 5_000_000
_FEWEST_RESAMPLES = 200


def score_jury(
    targets: Array, votes: Array, confidence: Array, members: Mapping[str, Array]
) -> dict[str, Any]:
    """The scores of a jury's verdicts, and of each member's votes on the same rows."""
    return {
        "rows": len(targets),
        **score_votes(targets, votes),
        "calibration_error": _mean_gap(confidence, votes == targets),
        "members": {name: score_votes(targets, own) for name, own in members.items()},
    }


def score_votes(targets: Array, votes: Array) -> dict[str, Any]:
    """Accuracy and the macro scores, with 95% intervals."""
    (wanted, given), counts = tally(targets, votes)
    intervals = bootstrap(partial(scores_of, wanted, given), counts).clip(0, 1)
    # The bootstrap would call ten right answers of ten a certainty.
    intervals[0] = wilson((targets == votes).sum(), len(targets))
    return named(scores_of(wanted, given, counts)) | {"intervals": named(intervals)}


def named(scores: Array) -> dict[str, Any]:
    return dict(zip(SCORES, scores.round(4).tolist(), strict=True))


def tally(*columns: Array) -> tuple[tuple[Array, ...], Array]:
    """The distinct rows of these columns of labels, as columns again, and how many each has."""
    shape = [column.max() + 1 for column in columns]
    cells, counts = np.unique(np.ravel_multi_index(columns, shape), return_counts=True)
    return np.unravel_index(cells, shape), counts


def bootstrap(score: Callable[[Array], Array], counts: Array) -> Array:
    """A 95% interval for each score of a tally's counts, from other samples of as many rows.

    Those lose some rows of each small label, and so score lower. Only their spread is taken.
    """
    random, shares = np.random.default_rng(0), counts / counts.sum()
    samples = np.clip(_CELLS_RESAMPLED // len(counts), _FEWEST_RESAMPLES, _RESAMPLES)
    scores = [score(random.multinomial(counts.sum(), shares)) for _ in range(samples)]
    low, middle, high = np.percentile(scores, [2.5, 50, 97.5], axis=0)
    return (score(counts) + np.array([low - middle, high - middle])).T


def scores_of(targets: Array, votes: Array, counts: Array) -> Array:
    """The SCORES of a tally."""
    right, wanted, given = label_counts(targets, votes, counts)
    macro = label_scores(right, wanted, given).sum(1) / np.count_nonzero(wanted + given)
    return np.array([right.sum() / counts.sum(), *macro])


def label_counts(targets: Array, votes: Array, counts: Array) -> tuple[Array, Array, Array]:
    """For each label of a tally: the right votes for it, its rows, and all the votes for it."""
    labels = max(targets.max(), votes.max()) + 1
    right = np.bincount(targets, counts * (targets == votes), labels)
    return right, np.bincount(targets, counts, labels), np.bincount(votes, counts, labels)


def label_scores(right: Array, wanted: Array, given: Array) -> Array:
    """Rows of precision, recall and F1, from each label's counts."""
    return np.array([right, right, 2 * right]) / np.maximum([given, wanted, wanted + given], 1)


def wilson(right: Any, rows: Any, deviations: float = DEVIATIONS) -> Array:
    """The lowest and the highest share that `right` of `rows` is likely to come from."""
    square = deviations**2
    margin = deviations * np.sqrt(right * (rows - right) / np.maximum(rows, 1) + square / 4)
    return (right + square / 2 + np.array([-margin, margin])) / (rows + square)


def band_of(confidence: Array) -> Array:
    return np.minimum(confidence * BANDS, BANDS - 1).astype(int)


def calibration_error(targets: Array, probabilities: Array) -> float:
    """The mean gap between confidence and accuracy, over ten equal bands of confidence."""
    return _mean_gap(probabilities.max(1), probabilities.argmax(1) == targets)


def _mean_gap(confidence: Array, right: Array) -> float:
    gaps = np.bincount(band_of(confidence), confidence - right)
    return round(float(np.abs(gaps).sum() / len(right)), 4)


def log_loss(targets: Array, probabilities: Array, weights: Array) -> float:
    right = probabilities[np.arange(len(targets)), targets]
    return float(np.average(-np.log(right + 1e-9), weights=weights))
