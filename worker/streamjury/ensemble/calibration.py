"""From logits to probabilities."""

import math

import numpy as np

from streamjury.kernels import Array, kernel


@kernel
def softmax(logits: Array, temperature: float) -> Array:
    """The temperature, fitted in training, sets how sure a score is and never which one wins."""
    shares = np.empty(logits.shape, np.float64)
    for row in range(len(logits)):
        highest, total = -math.inf, 0.0
        for column in range(logits.shape[1]):
            highest = max(highest, logits[row, column])
        for column in range(logits.shape[1]):
            shares[row, column] = math.exp((logits[row, column] - highest) / temperature)
            total += shares[row, column]
        for column in range(logits.shape[1]):
            shares[row, column] /= total
    return shares
