"""What labelling makes of a batch, and the JSON of its verdicts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import orjson

from streamjury.intake.columns import Readings, source_columns
from streamjury.intake.readings import Notice, Refusal, Source
from streamjury.kernels import Array
from streamjury.model import Model
from streamjury.packed import NULL, Packed, side_by_side
from streamjury.verdicts import Verdicts

Outcome: TypeAlias = bytes | Notice | Refusal

_OWN_FIELDS = {"id", "label", "confidence", "scores", "model", "source", "uncertain"}
_ENDINGS = Packed.of([b"}", b',"uncertain":true}'])


class Judged(NamedTuple):
    """The texts of a batch that went to one model."""

    model: Model
    texts: Sequence[str]
    verdicts: Verdicts


Part: TypeAlias = tuple[Array, Judged]  # with the rows of those texts in the batch


@dataclass(slots=True)
class Labelled:
    """Each message has a verdict, or is among the `others`."""

    verdicts: Packed
    others: dict[int, Notice | Refusal]
    parts: list[Part] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)

    @classmethod
    def refused(cls, refusals: Sequence[Refusal]) -> "Labelled":
        return cls(Packed.repeating(None, len(refusals)), dict(enumerate(refusals)))

    def refuse(self, row: int, refusal: Refusal) -> None:
        self.verdicts.spans[row], self.others[row] = NULL, refusal

    @property
    def judged(self) -> list[Judged]:
        return [judged for _, judged in self.parts]

    @property
    def outcomes(self) -> list[Outcome]:
        return [verdict or self.others[row] for row, verdict in enumerate(self.verdicts)]

    def as_json(self, sources: Sequence[Source], end: bytes) -> Array:
        """Every outcome, each with `end` after it."""
        answers = self.verdicts
        if others := [as_json(other, sources[row]) for row, other in self.others.items()]:
            answers = answers.replace([*self.others], Packed.of(others))
        return side_by_side(answers, end).buffer

    @property
    def labels(self) -> Counter[str]:
        counts, given = Counter[str](), self.verdicts.present
        for rows, (model, _, verdicts) in self.parts:
            tally = np.bincount(verdicts.probabilities.argmax(1)[given[rows]]).tolist()
            for label, count in zip(model.labels, tally, strict=False):
                if count:
                    counts[label] += count
        return counts

    @property
    def unsure(self) -> Array:
        """Whether each message has a verdict that is marked `uncertain`."""
        unsure = np.zeros(len(self.verdicts), bool)
        for rows, judged in self.parts:
            unsure[rows] = judged.verdicts.uncertain
        return unsure & self.verdicts.present

    @property
    def uncertain(self) -> int:
        return int(self.unsure.sum())


def as_json(outcome: Outcome, source: Source) -> bytes:
    """What `classify` and the page answer, where there is no topic for dead letters."""
    if isinstance(outcome, bytes):
        return outcome
    if isinstance(outcome, Notice):
        return orjson.dumps({"skipped": outcome.kind, "source": source})
    return orjson.dumps({"reason": outcome.reason, "detail": outcome.detail, "source": source})


def write_verdicts(parts: list[Part], readings: Readings, sources: Sequence[Source]) -> Packed:
    verdicts = Packed.repeating(None, len(sources))
    source, source_id = source_columns(sources)
    for column in source_id:
        column.spans[readings.ids.present] = NULL
    for rows, (model, _, own) in parts:
        written = side_by_side(
            b'{"id":"',
            *(column.select(rows) for column in (readings.ids, *source_id)),
            b'",',
            *own.as_json(model.id),
            b',"source":',
            *(column.select(rows) for column in source),
            b"}",
            _more_fields(readings.extras, rows, own.explanations),
            _ENDINGS.select(own.uncertain.view(np.uint8)),
        )
        verdicts = written if len(rows) == len(sources) else verdicts.replace(rows, written)
    return verdicts


def _more_fields(
    extras: dict[int, dict[str, Any]], rows: Array, explanations: list[dict[str, Any]]
) -> Packed | bytes:
    """A field kept from the input never takes the name of one of the verdict's own."""
    if not (extras or explanations):
        return b""
    more = [extras.get(row, {}) for row in rows.tolist()]
    for at, explanation in enumerate(explanations):
        more[at] = more[at] | explanation
    return Packed.of(map(_as_fields, more))


def _as_fields(fields: dict[str, Any]) -> bytes:
    if not _OWN_FIELDS.isdisjoint(fields):
        fields = {name: kept for name, kept in fields.items() if name not in _OWN_FIELDS}
    return b"," + orjson.dumps(fields)[1:-1] if fields else b""
