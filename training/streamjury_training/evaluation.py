"""Scoring a model, and each of its members, on labelled data."""

from collections import defaultdict
from typing import Any

import numpy as np
from rich.table import Table
from rich.text import Text

from streamjury.ensemble.doubt import known_shares
from streamjury.errors import DataError
from streamjury.kernels import Array
from streamjury.model import Model
from streamjury_training.data import Examples
from streamjury_training.metrics import calibration_error, score_votes
from streamjury_training.progress import say

_COLUMNS = ("accuracy", "macro_precision", "macro_recall", "macro_f1")


def evaluate(model: Model, examples: Examples) -> dict[str, Any]:
    """A member of the cascade is scored on every row, not only on those that reach it."""
    unknown = sorted(set(examples.labels) - set(model.labels))
    if len(unknown) == len(set(examples.labels)):
        raise DataError(f"the data's labels are {unknown}, but the model's are {model.labels}")
    if unknown:
        say(f"The model does not know the labels {unknown}, so their rows count as errors")
    positions = {label: position for position, label in enumerate(model.labels + unknown)}
    targets = np.array([positions[label] for label in examples.labels])

    parts, cascaded, uncertain = [], 0, 0
    votes: dict[str, list[Array]] = defaultdict(list)
    for _, tokens in model.tokenise(examples.texts):
        hearing = model.jury.hear(tokens)
        parts.append(hearing.probabilities)
        cascaded += len(hearing.cascaded)
        uncertain += int(
            model.doubt.uncertain(
                known_shares(tokens.rows, tokens.kinds, tokens.bounds), hearing
            ).sum()
        )
        costly = model.jury.cascade.scores(tokens) if model.jury.cascade else {}
        for name, scores in (hearing.scores | costly).items():
            votes[name].append(scores.argmax(1))
    probabilities = np.concatenate(parts)
    return {
        "model": model.id,
        "rows": len(targets),
        **score_votes(targets, probabilities.argmax(1)),
        "calibration_error": calibration_error(targets, probabilities),
        "uncertain_share": round(uncertain / len(targets), 4),
        "cascade_share": round(cascaded / len(targets), 4),
        "members": {name: score_votes(targets, np.concatenate(own)) for name, own in votes.items()},
    }


def as_table(title: str, report: dict[str, Any]) -> Table:
    table = Table(
        "",
        *(name.replace("_", " ") for name in _COLUMNS),
        title=Text(f"{title}, {report['rows']:,} rows"),
        caption=f"± is half the 95% interval. Calibration error: {report['calibration_error']:.3f}",
    )
    for name, scores in {"ensemble": report, **report["members"]}.items():
        halves = {column: np.ptp(scores["intervals"][column]) / 2 for column in _COLUMNS}
        table.add_row(name, *(f"{scores[column]:.3f} ±{halves[column]:.3f}" for column in _COLUMNS))
    return table
