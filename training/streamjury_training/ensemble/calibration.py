"""Fitting a temperature, so that a confidence of 0.8 is right four times in five."""

import numpy as np
from scipy.optimize import minimize_scalar

from streamjury.ensemble.calibration import softmax
from streamjury.kernels import Array


def fit_temperature(logits: Array, targets: Array) -> float:
    """Every row counts the same here, however the labels were weighted in the fits."""
    right = logits.argmax(1) == targets
    # Platt's targets: a few rows that are all right are no ground for certainty.
    wanted = np.where(right, 1 - 1 / (right.sum() + 2), 1 / ((~right).sum() + 2))

    def loss(log_temperature: float) -> float:
        confidence = softmax(logits, np.exp(log_temperature)).max(1) * (1 - 1e-9)
        return -np.mean(wanted * np.log(confidence) + (1 - wanted) * np.log1p(-confidence))

    return float(np.exp(minimize_scalar(loss, bounds=(-4, 3)).x))
