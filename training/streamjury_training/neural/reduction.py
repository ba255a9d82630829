"""Dimensionality reduction by principal components."""

from typing import Any

import numpy as np
from sklearn.utils.extmath import randomized_svd

from streamjury.kernels import Array


def principal_axes(samples: Any, count: int) -> Array:
    """A column for each of at most `count` axes. Sparse samples are not centred, as in LSA."""
    if isinstance(samples, np.ndarray):
        samples = samples - samples.mean(0)
    axes = randomized_svd(samples, min(count, *samples.shape), random_state=0)[2]
    return axes.T.astype(np.float32)
