"""The report in a few plain sentences, for the terminal and for the top of the page."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from streamjury.wording import counted
from streamjury_training.data.examples import quoted
from streamjury_training.evaluation.precision import NO_FLOOR_WILL_DO
from streamjury_training.report.confidence import group, highest_target
from streamjury_training.report.labels import each_label
from streamjury_training.report.report import Report

_WIDE_INTERVAL, _NOTABLE_GAP = 0.1, 0.05


class Remark(NamedTuple):
    text: str
    warning: bool = False


def headline(report: Report) -> str:
    if report.trained_on:
        return "These rows were trained on, so they say nothing of new texts."
    share, interval = _accuracy(report.trial.scores)
    return f"On texts like these, expect about {share} of verdicts to be right ({interval})."


def remarks(report: Report) -> Iterator[Remark]:
    for subject in (_rivals, _rows, _weak_labels, _confidence, _abstention):
        yield from subject(report)


def percent(share: float) -> str:
    """Never 0% or 100% by rounding alone."""
    if 1e-9 < min(share, 1 - share) <= 0.005:
        return f"{np.clip(share, 0.001, 0.999):.1%}"
    return f"{share:z.0%}"


def between(interval: Iterable[float]) -> str:
    return " to ".join(map(percent, interval))


def _accuracy(scores: dict[str, Any]) -> tuple[str, str]:
    return percent(scores["accuracy"]), between(scores["intervals"]["accuracy"])


def _rivals(report: Report) -> Iterator[Remark]:
    trial, baseline = report.trial, report.baseline
    rows, (low, high) = np.bincount(trial.marks.targets), trial.scores["intervals"]["accuracy"]
    guess = rows.max() / rows.sum()
    text = f"Always answering {trial.labels[rows.argmax()]!r} would get {percent(guess)} right."
    unproven = bool(low <= guess)
    yield Remark(text + " These rows do not show that the model does better." * unproven, unproven)
    if baseline:
        accuracy, macro_f1 = baseline.scores["accuracy"], baseline.scores["macro_f1"]
        standing = "ahead of" if accuracy < low else "behind" if accuracy > high else "level with"
        yield Remark(
            f"In accuracy it is {standing} a plain baseline ({baseline.name}), which gets "
            f"{percent(accuracy)}. Its macro-F1, in which each label counts the same, is "
            f"{percent(trial.scores['macro_f1'])} to the baseline's {percent(macro_f1)}.",
            standing == "behind",
        )


def _rows(report: Report) -> Iterator[Remark]:
    scores = report.trial.scores
    if np.ptp(scores["intervals"]["accuracy"]) > _WIDE_INTERVAL:
        text = f"With only {counted(scores['rows'])} to judge by, every figure here is rough."
        yield Remark(text, True)
    if own := report.validation:
        lower = own["intervals"]["accuracy"][1] < scores["intervals"]["accuracy"][0]
        text = "On the validation data, {} of verdicts are right ({}).".format(*_accuracy(own))
        yield Remark(text + " If your stream is like that, go by this figure." * lower, lower)


def _weak_labels(report: Report) -> Iterator[Remark]:
    missed = [own.label for own in each_label(report.trial) if own.rows and own.recall < 0.5]
    if weak := [label for label in missed if label in report.model.labels]:
        yield Remark(f"It misses most texts of {quoted(weak, 5)}. More such rows may help.", True)
    if unknown := [label for label in missed if label not in report.model.labels]:
        yield Remark(f"It never learned {quoted(unknown, 5)}, so it gets those wrong.", True)


def _confidence(report: Report) -> Iterator[Remark]:
    marks, scores = report.trial.marks, report.trial.scores
    claimed, (low, high) = marks.confidence.mean(), scores["intervals"]["accuracy"]
    if abs(claimed - scores["accuracy"]) > _NOTABLE_GAP and not low <= claimed <= high:
        way = "too sure" if claimed > high else "too modest"
        text = f"It is {way}: its confidence is {percent(claimed)} on average."
        yield Remark(text, bool(claimed > high))


def _abstention(report: Report) -> Iterator[Remark]:
    marks, floor = report.trial.marks, report.model.doubt.confidence
    target = report.model.training.get("target_precision")
    if floor is None or target is None:
        return
    asked = f"a precision of {100 * target:g}%"
    if floor == NO_FLOOR_WILL_DO:
        best = highest_target(marks)
        lower = f", or ask for {best:g} or less" * bool(0 < best < target)
        yield Remark(
            f"The data it was trained with could not show {asked} at any confidence, so this "
            f"model marks every verdict uncertain. Train it on more rows{lower}.",
            True,
        )
        return
    kept = group(marks, ~marks.uncertain, floor)
    text = f"For {asked}, a verdict with a confidence under {floor:.3f} is uncertain. "
    text += f"That leaves {percent(kept.share)} of the verdicts"
    if kept.rows:
        text += f", and {percent(kept.accuracy)} of those are right ({between(kept.interval)})"
    if kept.interval[1] < target:
        yield Remark(f"{text}. These rows miss the target: give such rows to train as --val.", True)
    else:
        yield Remark(f"{text}. Texts from another source or time may fall short of that.")
