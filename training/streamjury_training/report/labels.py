"""How each label fares, which are taken for which, and which rows may be labelled wrongly."""

from typing import NamedTuple

import numpy as np

from streamjury.kernels import Array
from streamjury_training.evaluation.metrics import label_counts, label_scores, tally, wilson
from streamjury_training.evaluation.trial import Trial

_LABELS_IN_MATRIX, _MISTAKES, _SUSPECTS = 20, 10, 50


class LabelScores(NamedTuple):
    label: str
    rows: int
    verdicts: int
    precision: float
    recall: float
    f1: float
    precision_interval: Array
    recall_interval: Array


class Matrix(NamedTuple):
    """A row for each true label. A last column may count the verdicts for all other labels."""

    labels: list[str]
    counts: list[list[int]]


class Mistake(NamedTuple):
    label: str
    verdict: str
    rows: int
    share: float  # of the label's rows


class Suspect(NamedTuple):
    place: str
    text: str
    label: str
    verdict: str
    confidence: float


def each_label(trial: Trial) -> list[LabelScores]:
    """Those with a row or a verdict, the weakest first."""
    (targets, votes), counts = tally(trial.marks.targets, trial.marks.votes)
    right, wanted, given = label_counts(targets, votes, counts)
    precision, recall, f1 = label_scores(right, wanted, given)
    return [
        LabelScores(
            trial.labels[at],
            int(wanted[at]),
            int(given[at]),
            precision[at],
            recall[at],
            f1[at],
            wilson(right[at], given[at]),
            wilson(right[at], wanted[at]),
        )
        for at in np.lexsort([-wanted, f1])
        if wanted[at] or given[at]
    ]


def matrix(trial: Trial) -> Matrix:
    """Of more labels than can be read, those in the commonest mistakes."""
    marks = trial.marks
    confused = [label for cell in _mistakes(trial) for label in cell[:2]]
    present = list(dict.fromkeys([*confused, *np.union1d(marks.targets, marks.votes).tolist()]))
    shown = sorted(present[:_LABELS_IN_MATRIX])
    places = np.full(len(trial.labels), len(shown))
    places[shown] = np.arange(len(shown))
    counts = np.zeros((len(shown) + 1, len(shown) + 1), int)
    np.add.at(counts, (places[marks.targets], places[marks.votes]), 1)
    columns = len(shown) + (len(present) > len(shown))
    return Matrix([trial.labels[at] for at in shown], counts[:-1, :columns].tolist())


def commonest_mistakes(trial: Trial) -> list[Mistake]:
    wanted = np.bincount(trial.marks.targets)
    return [
        Mistake(trial.labels[target], trial.labels[vote], rows, rows / wanted[target])
        for target, vote, rows in _mistakes(trial)[:_MISTAKES]
    ]


def suspects(trial: Trial) -> list[Suspect]:
    """The rows whose verdict most outweighs their label. No label is wrong for being unknown."""
    marks, examples = trial.marks, trial.examples
    rows = np.flatnonzero(~marks.right & (marks.belief > 0))
    rows = rows[np.argsort((marks.belief - marks.confidence)[rows], kind="stable")[:_SUSPECTS]]
    return [
        Suspect(
            examples.place(row),
            examples.texts[row],
            examples.labels[row],
            trial.labels[marks.votes[row]],
            marks.confidence[row],
        )
        for row in rows.tolist()
    ]


def _mistakes(trial: Trial) -> list[list[int]]:
    """Each as a target, a vote and its rows; the commonest first."""
    (targets, votes), counts = tally(trial.marks.targets, trial.marks.votes)
    cells = np.column_stack([targets, votes, counts])[targets != votes]
    return cells[np.argsort(-cells[:, 2], kind="stable")].tolist()
