"""Trading the share of verdicts that are kept for the share of those that are right."""

from typing import NamedTuple

import numpy as np

from streamjury.kernels import Array
from streamjury_training.evaluation.metrics import DEVIATIONS, wilson

NO_FLOOR_WILL_DO = 2.0  # above any confidence, so every verdict is uncertain


class Floors(NamedTuple):
    """Each confidence that occurs, highest first, and the verdicts at or above it."""

    confidence: Array
    kept: Array
    right: Array

    def least_precision(self, deviations: float = DEVIATIONS) -> Array:
        return wilson(self.right, self.kept, deviations)[0]


def floors(confidence: Array, right: Array) -> Floors:
    levels, level_of = np.unique(-confidence, return_inverse=True)
    return Floors(-levels, np.bincount(level_of).cumsum(), np.bincount(level_of, right).cumsum())


def lowest_floor(
    confidence: Array, right: Array, target: float, deviations: float = DEVIATIONS
) -> float:
    """The lowest confidence from which the precision's whole interval reaches the target.

    A floor at which the precision itself just reached it would miss on new texts half the time.
    """
    each = floors(confidence, right)
    enough = each.confidence[each.least_precision(deviations) >= target]
    return float(enough.min(initial=NO_FLOOR_WILL_DO))
