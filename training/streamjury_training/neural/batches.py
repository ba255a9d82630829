"""Batches of texts of like length, so that little work goes into padding."""

import numpy as np

from streamjury.kernels import Array


def shuffled_batches(lengths: Array, size: int, random: np.random.Generator) -> list[Array]:
    """One epoch: every row once."""
    order = np.argsort(lengths * random.uniform(0.95, 1.05, len(lengths)))
    batches = np.array_split(order, -(-len(order) // size))
    return [batches[position] for position in random.permutation(len(batches))]
