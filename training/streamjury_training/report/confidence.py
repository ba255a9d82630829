"""What a verdict's confidence is worth."""

from typing import NamedTuple

import numpy as np

from streamjury.kernels import Array
from streamjury_training.evaluation.metrics import band_of, wilson
from streamjury_training.evaluation.precision import floors, lowest_floor
from streamjury_training.evaluation.trial import Marks

_TARGETS = (0.7, 0.8, 0.9, 0.95, 0.99)
_POINTS = 100


class Group(NamedTuple):
    """Some of the verdicts."""

    confidence: float  # their mean for a band, and their least for a floor
    rows: int
    share: float  # of all verdicts
    accuracy: float
    interval: Array


def group(marks: Marks, chosen: Array, confidence: float) -> Group:
    return _group(marks, confidence, chosen.sum(), marks.right[chosen].sum())


def bands(marks: Marks) -> list[Group]:
    band = band_of(marks.confidence)
    chosen = (band == number for number in np.unique(band))
    return [group(marks, rows, marks.confidence[rows].mean()) for rows in chosen]


def curve(marks: Marks) -> list[Group]:
    """What is kept as the floor of confidence sinks."""
    sure = ~marks.unfamiliar
    each = floors(marks.confidence[sure], marks.right[sure])
    sizes = np.linspace(0, sure.sum(), _POINTS + 1)[1:]
    return [
        _group(marks, each.confidence[at], each.kept[at], each.right[at])
        for at in np.unique(each.kept.searchsorted(sizes[sizes > 0]))
    ]


def offers(marks: Marks) -> dict[float, Group]:
    """What `--target-precision` would keep, for some targets."""
    sure, kept = ~marks.unfamiliar, {}
    for target in _TARGETS:
        floor = lowest_floor(marks.confidence[sure], marks.right[sure], target)
        kept[target] = group(marks, sure & (marks.confidence >= floor), floor)
    return kept


def highest_target(marks: Marks) -> float:
    sure = ~marks.unfamiliar
    best = floors(marks.confidence[sure], marks.right[sure]).least_precision().max(initial=0)
    return np.floor(100 * best) / 100


def _group(marks: Marks, confidence: float, rows: int, right: int) -> Group:
    share = rows / len(marks.votes)
    return Group(confidence, int(rows), share, right / max(rows, 1), wilson(right, rows))
