"""What a report is made of. `summary.py` puts it in words, and `page.py` on a page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from streamjury.model import Model
from streamjury_training.data.examples import Finding
from streamjury_training.evaluation.comparison import Comparison
from streamjury_training.evaluation.trial import Trial


class Baseline(NamedTuple):
    name: str
    scores: dict[str, Any]


@dataclass(frozen=True)
class Report:
    model: Model
    trial: Trial
    basis: str  # which rows the trial is of, as a sentence
    findings: Sequence[Finding] = ()
    training_rows: dict[str, int] = field(default_factory=dict)  # for each label
    baseline: Baseline | None = None
    validation: dict[str, Any] | None = None  # its scores, where the trial is of other rows
    comparison: Comparison | None = None
    trained_on: bool = False  # whether every row of the trial was
