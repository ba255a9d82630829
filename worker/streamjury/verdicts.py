"""A batch's verdicts, as arrays."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np

from streamjury.ensemble.jury import Hearing
from streamjury.kernels import Array, kernel
from streamjury.verdict import Verdict

DECIMALS = 6


@contextmanager
def _without_collection() -> Iterator[None]:
    """The collector would take a batch's verdicts for long-lived, and search the whole heap."""
    if was_on := gc.isenabled():  # only the thread that found it on may turn it off
        gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Verdicts(NamedTuple):
    """Each array has a row for each text."""

    labels: list[str]
    probabilities: Array
    uncertain: Array
    known: Array  # the share of the text's words that the model knows
    hearings: list[Hearing]  # of the parts that the texts were judged in
    explanations: list[dict[str, Any]]  # `members` and `evidence`, if they were asked for

    @classmethod
    def joined(cls, labels: list[str], parts: list["Verdicts"]) -> "Verdicts":
        none = cls(labels, np.empty((0, len(labels))), np.empty(0, bool), np.empty(0), [], [])
        _, *arrays, hearings, explanations = zip(none, *parts, strict=True)
        lists = ([*chain(*hearings)], [*chain(*explanations)])
        return cls._make([labels, *map(np.concatenate, arrays), *lists])

    @property
    def cascaded(self) -> int:
        """How many of the texts the costly members heard."""
        return sum(len(hearing.cascaded) for hearing in self.hearings)

    @property
    def disputed(self) -> int:
        """On how many the first stage's members voted for different labels."""
        return sum(hearing.disputed() for hearing in self.hearings)

    @_without_collection()
    def as_objects(self) -> list[Verdict]:
        labels, (best, shown) = tuple(self.labels), rounded(self.probabilities)
        confidences = shown[np.arange(len(best)), best].tolist()
        shares = shown.view(f"V{shown.itemsize * len(labels)}").ravel().tolist()
        # Filling each verdict here is quicker than a call of its __init__.
        verdicts: list[Any] = [*map(object.__new__, repeat(Verdict, len(best)))]
        rows = zip(
            verdicts, best.tolist(), confidences, shares, self.uncertain.tolist(), strict=True
        )
        for it, at, confidence, own, uncertain in rows:
            it.label, it.confidence, it.uncertain = labels[at], confidence, uncertain
            it._labels, it._scores, it.truncated = labels, own, False
            it.members = it.evidence = it.format = None
        for verdict, explanation in zip(verdicts, self.explanations, strict=False):
            verdict.members, verdict.evidence = explanation["members"], explanation["evidence"]
        return verdicts


@kernel
def rounded(probabilities: Array) -> tuple[Array, Array]:
    """Each row's likeliest label, and its probabilities as they are shown."""
    best, shown = np.zeros(len(probabilities), np.int64), np.empty(probabilities.shape)
    for row in range(len(shown)):
        highest, at = -1.0, 0
        for label in range(probabilities.shape[1]):
            share = probabilities[row, label]
            at, highest = label if share > highest else at, max(highest, share)
            shown[row, label] = np.rint(share * 10**DECIMALS) / 10**DECIMALS
        best[row] = at
    return best, shown
