"""What labelling makes of a batch."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np
import orjson

from streamjury.intake.readings import Notice, Refusal, Source
from streamjury.kernels import Array
from streamjury.model import Model
from streamjury.packed import NULL, Packed
from streamjury.verdicts import Verdicts

Outcome: TypeAlias = bytes | Notice | Refusal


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
        return cls(Packed.absent(len(refusals)), dict(enumerate(refusals)))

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
        return answers.compacted(end).buffer

    @property
    def labels(self) -> Counter[str]:
        counts, given = Counter[str](), self.verdicts.present
        for rows, (model, _, verdicts) in self.parts:
            tally = np.bincount(
                verdicts.probabilities.argmax(1).compress(given.take(rows))
            ).tolist()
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


def as_json(outcome: Outcome, source: Source) -> bytes:
    """What `classify` and the page answer, where there is no topic for dead letters."""
    if isinstance(outcome, bytes):
        return outcome
    if isinstance(outcome, Notice):
        return orjson.dumps({"skipped": outcome.kind, "source": source})
    return orjson.dumps({"reason": outcome.reason, "detail": outcome.detail, "source": source})
