"""In which order a network meets its rows, and how fast it learns from each batch."""

import numpy as np
from keras.optimizers.schedules import CosineDecay

from streamjury.kernels import Array


def shuffled_batches(lengths: Array, size: int, random: np.random.Generator) -> list[Array]:
    """One epoch. A batch has texts of like length, so that little work goes into padding."""
    order = np.argsort(lengths * random.uniform(0.95, 1.05, len(lengths)))
    batches = np.array_split(order, -(-len(order) // size))
    return [batches[position] for position in random.permutation(len(batches))]


def rates(peak: float, steps: int, warm_up: float) -> CosineDecay:
    """Rising to the peak over the share `warm_up` of the steps, and then falling to nothing."""
    rising = 1 + int(warm_up * steps)
    return CosineDecay(0.0, steps - rising, warmup_target=peak, warmup_steps=rising)
