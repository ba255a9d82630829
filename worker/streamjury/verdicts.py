"""Verdicts: as arrays for a batch, as objects for Python, and as JSON for everything else."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import orjson

from streamjury.ensemble.evidence import Evidence
from streamjury.kernels import Array, kernel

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
    cascaded: Array  # whether the costly members heard it
    disputed: Array  # whether the first stage's members voted for different labels
    explanations: list[dict[str, Any]]  # `members` and `evidence`, if they were asked for

    def label_counts(self) -> dict[str, int]:
        counts = np.bincount(self.probabilities.argmax(1)).tolist()
        return {label: count for label, count in zip(self.labels, counts, strict=False) if count}

    def as_objects(self) -> list[Verdict]:
        labels, scores = self.labels, self.probabilities.round(DECIMALS).tolist()
        best = self.probabilities.argmax(1).tolist()
        verdicts = [
            Verdict(labels[at], row[at], dict(zip(labels, row)), uncertain)  # noqa: B905
            for at, row, uncertain in zip(best, scores, self.uncertain.tolist(), strict=True)
        ]
        for verdict, explanation in zip(verdicts, self.explanations, strict=False):
            verdict.members, verdict.evidence = explanation["members"], explanation["evidence"]
        return verdicts

    def as_json(self, model: str) -> list[bytes]:
        """For each text, its fields from `label` to `model`, without the braces around them.

        Numbers of one width let a kernel fill in a template, with no Python object for each.
        """
        names, number = list(map(orjson.dumps, self.labels)), b"\0" * (DECIMALS + 2)
        scores = b",".join(b"%b:%b" % (name, number) for name in names)
        template = b',"confidence":%b,"scores":{%b},"model":%b' % (
            number,
            scores,
            orjson.dumps(model),
        )
        filled = _fill(np.frombuffer(template, np.uint8), self.probabilities)
        heads = np.array([b'"label":' + name for name in names])[self.probabilities.argmax(1)]
        return np.strings.add(heads, filled.view(f"S{len(template)}")[:, 0]).tolist()


@kernel
def _fill(template: Array, probabilities: Array) -> Array:
    """The template for each row, with its highest number and then each one in the zero bytes."""
    places = np.flatnonzero(template == 0)[:: DECIMALS + 2]
    filled = np.empty((len(probabilities), len(template)), np.uint8)
    for row in range(len(filled)):
        for at in range(len(template)):
            filled[row, at] = template[at]
        for blank, place in enumerate(places):
            share = probabilities[row, blank - 1] if blank else probabilities[row].max()
            digits = np.uint32(np.rint(share * 10**DECIMALS))
            for at in range(place + DECIMALS + 1, place + 1, -1):
                filled[row, at], digits = ord("0") + digits % 10, np.uint32(digits // 10)
            filled[row, place], filled[row, place + 1] = ord("0") + digits, ord(".")
    return filled
