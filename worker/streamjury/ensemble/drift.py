"""How verdicts are spread, and how far that is from what a model recorded in training."""

import numpy as np

from streamjury.kernels import Array, kernel

SIGNALS = ("confidence", "unknown_words", "labels")
# Of equal width, from 0 to 1. Models record a count for each, so this is part of their format.
BANDS = 20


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
