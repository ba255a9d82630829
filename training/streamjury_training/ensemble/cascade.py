"""Fitting the cascade: how the costly members are combined, and which texts they hear."""

import numpy as np

from streamjury.ensemble.jury import Cascade
from streamjury.kernels import Array
from streamjury.members.member import Member
from streamjury_training.ensemble.combiners import calibrated, fit_combiner
from streamjury_training.ensemble.heldout import Heldout

FIRST = "first stage"
_GAIN_KEPT = 0.999
_LARGEST_SHARE = 0.75
_ROWS_TO_CALIBRATE = 200


def fit_cascade(members: dict[str, Member], heldout: Heldout, labels: list[str]) -> Cascade:
    """`heldout` has the first stage's log-probabilities, as FIRST, and then these members."""
    combiner = fit_combiner("stacking", heldout, labels)
    first, second = np.exp(heldout.scores[FIRST]), combiner.probabilities(heldout.columns)
    confidence = first.max(1)
    order = np.argsort(confidence)

    # What the cascade expects to gain on each row: far steadier than counting mended labels.
    gains = second.max(1) - second[np.arange(len(first)), first.argmax(1)]
    gained = np.cumsum((gains * heldout.weights)[order])
    heard = min(gained.searchsorted(_GAIN_KEPT * gained[-1]) + 1, int(_LARGEST_SHARE * len(order)))
    if heard >= _ROWS_TO_CALIBRATE:
        combiner = calibrated(combiner, heldout.at(order[:heard]))
    return Cascade(members, combiner, float(confidence[order[heard]]))


def heard_by(cascade: Cascade, heldout: Heldout) -> Array:
    """The jury's probabilities for rows such as `fit_cascade` is given."""
    probabilities = np.exp(heldout.scores[FIRST], dtype=float)
    rows = cascade.hears(probabilities)
    probabilities[rows] = cascade.combiner.probabilities(heldout.at(rows).columns)
    return probabilities
