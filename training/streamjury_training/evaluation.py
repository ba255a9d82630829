"""Trying a model, and each of its members, on labelled data."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from rich.table import Table
from rich.text import Text

from streamjury.ensemble.doubt import known_shares
from streamjury.ensemble.jury import Hearing, Jury
from streamjury.errors import DataError
from streamjury.kernels import Array
from streamjury.model import Model
from streamjury.text.tokens import Tokens
from streamjury_training.data import Examples
from streamjury_training.metrics import SCORES, score_jury
from streamjury_training.progress import say


@dataclass(frozen=True)
class Trial:
    """What a jury made of labelled texts that it had not trained on. Arrays have a row a text."""

    labels: list[str]  # the model's, and then those that only the data has
    texts: Sequence[str]
    targets: Array
    votes: Array
    confidence: Array
    belief: Array  # the probability of the text's own label
    uncertain: Array
    cascaded: Array
    members: dict[str, Array]  # each one's votes

    @property
    def right(self) -> Array:
        return self.votes == self.targets

    @cached_property
    def scores(self) -> dict[str, Any]:
        return score_jury(self.targets, self.votes, self.confidence, self.members) | {
            "uncertain_share": round(float(self.uncertain.mean()), 4),
            "cascade_share": round(float(self.cascaded.mean()), 4),
        }


def evaluate(model: Model, examples: Examples) -> dict[str, Any]:
    return {"model": model.id, **try_model(model, examples).scores}


def try_model(model: Model, examples: Examples) -> Trial:
    labels = model.labels + _unknown_labels(model, examples)
    positions = {label: position for position, label in enumerate(labels)}
    targets = np.array([positions[label] for label in examples.labels])

    size = len(targets)
    votes, confidence, belief = np.empty(size, int), np.empty(size), np.empty(size)
    uncertain, cascaded = np.zeros((2, size), bool)
    members = {name: np.empty(size, int) for name in model.jury.members}
    for part, tokens in model.tokenise(examples.texts):
        hearing = model.jury.hear(tokens)
        shares = hearing.probabilities
        votes[part], confidence[part] = shares.argmax(1), shares.max(1)
        belief[part] = shares.sum(1, where=targets[part, None] == np.arange(len(model.labels)))
        known = known_shares(tokens.rows, tokens.kinds, tokens.bounds)
        uncertain[part] = model.doubt.uncertain(known, hearing)
        cascaded[part][hearing.cascaded] = True
        for name, own in _every_vote(model.jury, tokens, hearing).items():
            members[name][part] = own
    return Trial(
        labels, examples.texts, targets, votes, confidence, belief, uncertain, cascaded, members
    )


def _unknown_labels(model: Model, examples: Examples) -> list[str]:
    unknown = sorted(set(examples.labels) - set(model.labels))
    if len(unknown) == len(set(examples.labels)):
        raise DataError(f"the data's labels are {unknown}, but the model's are {model.labels}")
    if unknown:
        say(f"{model.id} does not know the labels {unknown}, so their rows count as errors")
    return unknown


def _every_vote(jury: Jury, tokens: Tokens, hearing: Hearing) -> dict[str, Array]:
    """A member of the cascade is also asked about the texts that did not reach it."""
    votes = {name: scores.argmax(1) for name, scores in hearing.scores.items()}
    if not jury.cascade:
        return votes
    rest = np.setdiff1d(np.arange(tokens.size), hearing.cascaded)
    rest_scores = jury.cascade.scores(tokens.select(rest)) if len(rest) else {}
    votes |= {name: np.empty(tokens.size, int) for name in jury.cascade.members}
    for rows, scores in ((hearing.cascaded, hearing.cascade_scores), (rest, rest_scores)):
        for name, own in scores.items():
            votes[name][rows] = own.argmax(1)
    return votes


def as_table(title: str, report: dict[str, Any]) -> Table:
    table = Table(
        "",
        *(name.replace("_", " ") for name in SCORES),
        title=Text(f"{title}, {report['rows']:,} rows"),
        caption=f"± is half the 95% interval. Calibration error: {report['calibration_error']:.3f}",
    )
    for name, scores in {"ensemble": report, **report["members"]}.items():
        halves = {column: np.ptp(scores["intervals"][column]) / 2 for column in SCORES}
        table.add_row(name, *(f"{scores[column]:.3f} ±{halves[column]:.3f}" for column in SCORES))
    return table
