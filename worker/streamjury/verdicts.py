"""Verdicts: as arrays for a batch, as objects for Python, and as JSON for everything else."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import orjson

from streamjury.ensemble.evidence import Evidence
from streamjury.ensemble.jury import Hearing
from streamjury.kernels import Array, inlined, kernel
from streamjury.packed import Packed, as_buffer, copy

DECIMALS = 6


@dataclass(slots=True)
class Verdict:
    label: str
    confidence: float
    scores: dict[str, float]
    uncertain: bool = False
    members: dict[str, str] | None = None
    evidence: list[Evidence] | None = None
    format: str | None = None
    truncated: bool = False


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

    def as_objects(self) -> list[Verdict]:
        labels = self.labels
        best, scores = _rounded(self.probabilities)
        rows = zip(best.tolist(), scores.tolist(), self.uncertain.tolist())  # noqa: B905
        verdicts = [
            Verdict(labels[at], row[at], dict(zip(labels, row)), uncertain)  # noqa: B905
            for at, row, uncertain in rows
        ]
        for verdict, explanation in zip(verdicts, self.explanations):  # noqa: B905
            verdict.members, verdict.evidence = explanation["members"], explanation["evidence"]
        return verdicts

    def as_json(self, model: str) -> tuple[Packed, Packed]:
        """Side by side, these give each text's fields from `label` to `model`."""
        heads, template = _template(model, *self.labels)
        best, scores = _rounded(self.probabilities)
        return heads.select(best), Packed(*_fill(template, best, scores))


@lru_cache(maxsize=64)
def _template(model: str, *labels: str) -> tuple[Packed, Array]:
    """Numbers of one width let a kernel fill it in. Zero bytes hold their places."""
    names, number = list(map(orjson.dumps, labels)), b"\0" * (DECIMALS + 2)
    scores = b",".join(b"%b:%b" % (name, number) for name in names)
    rest = b',"confidence":%b,"scores":{%b},"model":%b' % (number, scores, orjson.dumps(model))
    return Packed.of(b'"label":' + name for name in names), as_buffer([rest])


@kernel
def _rounded(probabilities: Array) -> tuple[Array, Array]:
    """Each row's likeliest label, and its probabilities as they are shown."""
    best, shown = np.zeros(len(probabilities), np.int64), np.empty(probabilities.shape)
    for row in range(len(shown)):
        highest, at = -1.0, 0
        for label in range(shown.shape[1]):
            share = probabilities[row, label]
            at, highest = label if share > highest else at, max(highest, share)
            shown[row, label] = np.rint(share * 10**DECIMALS) / 10**DECIMALS
        best[row] = at
    return best, shown


@kernel
def _fill(template: Array, best: Array, scores: Array) -> tuple[Array, Array]:
    """The template for each row, with its best score and then each one in the zero bytes."""
    places = np.flatnonzero(template == 0)[:: DECIMALS + 2]
    filled, spans = (
        np.empty(len(best) * len(template), np.uint8),
        np.empty((len(best), 2), np.int64),
    )
    for row in range(len(best)):
        start = spans[row, 0] = row * len(template)
        spans[row, 1] = copy(template, 0, len(template), filled, start)
        for blank in range(len(places)):
            _write_share(
                scores[row, blank - 1 if blank else best[row]], filled, start + places[blank]
            )
    return filled, spans


@inlined
def _write_share(share: float, target: Array, at: int) -> None:
    digits, ten = np.uint64(np.rint(share * 10**DECIMALS)), np.uint64(10)
    for place in range(DECIMALS + 1, 1, -1):
        target[np.uint64(at + place)], digits = ord("0") + np.uint8(digits % ten), digits // ten
    target[at], target[at + 1] = ord("0") + np.uint8(digits), ord(".")
