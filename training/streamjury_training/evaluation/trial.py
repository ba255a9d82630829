"""Trying a model, and each of its members, on labelled data."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from streamjury.ensemble.doubt import Doubt, known_shares
from streamjury.ensemble.jury import Hearing, Jury
from streamjury.kernels import Array
from streamjury.model import Model
from streamjury.text.tokens import Tokens
from streamjury_training.data.examples import Examples
from streamjury_training.data.label_checks import check_shared
from streamjury_training.evaluation.metrics import score_jury


class Marks(NamedTuple):
    """All that is kept of each verdict. Its probabilities would take a number for each label."""

    targets: Array
    votes: Array
    confidence: Array
    belief: Array  # the probability of the text's own label
    unfamiliar: Array  # uncertain, however high the confidence
    uncertain: Array
    cascaded: Array

    @property
    def right(self) -> Array:
        return self.votes == self.targets


@dataclass(frozen=True)
class Trial:
    """What a jury made of labelled texts."""

    labels: list[str]  # the model's, and then those that only the data has
    examples: Examples
    marks: Marks
    members: dict[str, Array]  # each one's votes

    @cached_property
    def scores(self) -> dict[str, Any]:
        marks, sure = self.marks, ~self.marks.uncertain
        return score_jury(marks.targets, marks.votes, marks.confidence, self.members) | {
            "uncertain_share": _share(marks.uncertain),
            "sure_accuracy": _share(marks.right[sure]) if sure.any() else None,
            "cascade_share": _share(marks.cascaded),
        }

    def at(self, rows: Array) -> "Trial":
        marks = Marks(*(column[rows] for column in self.marks))
        members = {name: votes[rows] for name, votes in self.members.items()}
        return Trial(self.labels, self.examples.select(rows.tolist()), marks, members)


def evaluate(model: Model, examples: Examples) -> dict[str, Any]:
    return {"model": model.id, **try_model(model, examples).scores}


def try_model(model: Model, examples: Examples) -> Trial:
    check_shared(examples, model.labels)
    labels = model.labels + sorted(set(examples.labels) - set(model.labels))
    positions = {label: position for position, label in enumerate(labels)}
    targets = np.array([positions[label] for label in examples.labels])
    marks, votes = [], []
    for part, tokens in model.tokenise(examples.texts):
        hearing = model.jury.hear(tokens)
        known = known_shares(tokens.rows, tokens.kinds, tokens.bounds)
        marks.append(mark(hearing, model.doubt, known, targets[part]))
        votes.append(_every_vote(model.jury, tokens, hearing))
    members = {name: np.concatenate([own[name] for own in votes]) for name in votes[0]}
    return Trial(labels, examples, Marks(*map(np.concatenate, zip(*marks, strict=True))), members)


def mark(hearing: Hearing, doubt: Doubt, known: Array, targets: Array) -> Marks:
    shares = hearing.probabilities
    return Marks(
        targets,
        votes=shares.argmax(1),
        confidence=shares.max(1),
        belief=shares.sum(1, where=targets[:, None] == np.arange(shares.shape[1])),
        unfamiliar=replace(doubt, confidence=None).uncertain(known, hearing),
        uncertain=doubt.uncertain(known, hearing),
        cascaded=np.isin(np.arange(len(shares)), hearing.cascaded),
    )


def _share(flags: Array) -> float:
    return round(float(flags.mean()), 4)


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
