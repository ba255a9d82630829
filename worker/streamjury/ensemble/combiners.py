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

    @property
    def layer(self) -> tuple[Array, Array]:
        return self.parts.arrays["weights"], self.parts.arrays["bias"]

    def logits(self, scores: Sequence[Array]) -> Array:
        return dense(np.concatenate(scores, 1), *self.layer)


class SoftVote(Combiner):
    """The weighted mean of the members' calibrated probabilities."""

    def logits(self, scores: Sequence[Array]) -> Array:
        settings = self.parts.settings
        members = zip(scores, settings["temperatures"], settings["weights"], strict=True)
        return np.log(sum(weight * softmax(own, heat) for own, heat, weight in members) + 1e-9)


class Vote(SoftVote):
    """The label with the most votes. A tie goes to the label `tie`, or by `scale`, if set.

    The soft vote settles any other tie, and says how sure the verdict is.
    """

    def logits(self, scores: Sequence[Array]) -> Array:
        logits = super().logits(scores)
        winners = self._winners(np.column_stack([own.argmax(1) for own in scores]), logits)
        # A winner that the soft vote does not back is the first among near equals.
        rows = np.flatnonzero(winners != logits.argmax(1))
        logits[rows] /= self.parts.settings["flattening"]
        logits[rows, winners[rows]] = logits[rows].max(1) + 0.01
        return logits

    def _winners(self, votes: Array, logits: Array) -> Array:
        counts = (votes[:, :, None] == np.arange(logits.shape[1])).sum(1)
        leading = counts == counts.max(1, keepdims=True)
        winners, tied = np.where(leading, logits, -np.inf).argmax(1), leading.sum(1) > 1
        settings = self.parts.settings
        if "scale" in settings:
            winners[tied] = _median(votes[tied], np.array(settings["scale"], float))
        elif "tie" in settings:
            winners[tied] = settings["tie"]
        return winners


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
