"""The combiners. Each turns the members' scores, given in a fixed order, into logits."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from streamjury.ensemble.calibration import softmax
from streamjury.kernels import Array
from streamjury.members.member import Parts
from streamjury.members.tables import dense


class Combiner(ABC):
    def __init__(self, parts: Parts) -> None:
        self.parts = parts

    @abstractmethod
    def logits(self, scores: Sequence[Array]) -> Array: ...

    def probabilities(self, scores: Sequence[Array]) -> Array:
        return softmax(self.logits(scores), self.parts.settings["temperature"])


class Stacking(Combiner):
    """A linear meta-model on all the members' scores."""

    def logits(self, scores: Sequence[Array]) -> Array:
        return dense(np.hstack(scores), self.parts.arrays["weights"], self.parts.arrays["bias"])


class SoftVote(Combiner):
    """The weighted mean of the members' calibrated probabilities."""

    def logits(self, scores: Sequence[Array]) -> Array:
        return np.log(self.mean(scores) + 1e-9)

    def mean(self, scores: Sequence[Array]) -> Array:
        settings = self.parts.settings
        members = zip(scores, settings["temperatures"], settings["weights"], strict=True)
        return np.sum([weight * softmax(own, heat) for own, heat, weight in members], axis=0)


class Vote(SoftVote):
    """The label with the most votes. A tie goes to the label `tie`, or by `scale`, if set.

    Otherwise, and in the order of the losers, the soft vote decides.
    """

    def logits(self, scores: Sequence[Array]) -> Array:
        votes = np.column_stack([own.argmax(1) for own in scores])
        counts = (votes[:, :, None] == np.arange(scores[0].shape[1])).sum(1)
        logits = counts + self.mean(scores)
        tied = np.flatnonzero((counts == counts.max(1, keepdims=True)).sum(1) > 1)
        settings = self.parts.settings
        if "scale" in settings:
            winners = _median(votes[tied], np.array(settings["scale"], float))
        elif "tie" in settings:
            winners = settings["tie"]
        else:
            return logits
        logits[tied, winners] = logits[tied].max(1) + 0.01
        return logits


def _median(votes: Array, scale: Array) -> Array:
    """The label nearest to the median vote; of two, the milder. NONE is off the scale (NaN)."""
    medians = np.nanmedian(scale[votes], axis=1, keepdims=True)
    return np.nanargmin(np.abs(scale - medians) + np.abs(scale) / 100, axis=1)


COMBINERS: dict[str, type[Combiner]] = {
    "stacking": Stacking,
    "soft-vote": SoftVote,
    "vote": Vote,
    "vote-neu": Vote,
    "vote-none": Vote,
    "vote-ordinal": Vote,
}
