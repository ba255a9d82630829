"""How verdicts are spread, and how far that is from what a model recorded in training."""

import numpy as np

from streamjury.kernels import Array, kernel

SIGNALS = ("confidence", "unknown_words", "labels")
# Of equal width, from 0 to 1. Models record a count for each, so this is part of their format.
BANDS = 20
LARGE_SHIFT = 0.8


def new_tally(labels: int) -> Array:
    """Counts of texts: in each band of confidence, in each of unknown words, and by label."""
    return np.zeros(2 * BANDS + labels, np.int64)


def by_signal(tally: Array) -> dict[str, Array]:
    return dict(zip(SIGNALS, np.split(tally, [BANDS, 2 * BANDS]), strict=True))


@kernel
def add_to(tally: Array, probabilities: Array, known: Array) -> float:
    """Gives the sum of the confidences. A band holds its upper bound, as Prometheus's do."""
    total = 0.0
    for text in range(len(probabilities)):
        best, confidence = 0, probabilities[text, 0]
        for label in range(1, probabilities.shape[1]):
            best = label if probabilities[text, label] > confidence else best
            confidence = max(confidence, probabilities[text, label])
        tally[min(max(int(np.ceil(confidence * BANDS)), 1), BANDS) - 1] += 1
        tally[2 * BANDS + best] += 1
        total += confidence
    for share in known:
        tally[BANDS + min(max(int(np.ceil((1 - share) * BANDS)), 1), BANDS) - 1] += 1
    return total


def drift(usual: Array, seen: Array) -> float:
    """How far apart two sets of counts are, beyond chance. Above 1 is drift.

    On a large stream any difference is significant, so this measures its size instead. The
    divergence is the symmetric chi-square, which needs no smoothing for empty bands. For a small
    shift its root is that shift in standard deviations.
    """
    used = usual + seen > 0
    before, now = usual[used] / usual.sum(), seen[used] / seen.sum()
    divergence = 2 * ((before - now) ** 2 / (before + now)).sum()
    freedom = used.sum() - 1
    chance = (freedom + 3 * np.sqrt(2 * freedom)) * (1 / usual.sum() + 1 / seen.sum())
    return float(np.sqrt(max(divergence - chance, 0)) / LARGE_SHIFT)
