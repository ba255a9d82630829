"""Whether one model is better than another, or only luckier with these rows."""

from typing import Any, NamedTuple

import numpy as np

from streamjury.errors import ModelError
from streamjury.kernels import Array
from streamjury.model import Model
from streamjury_training.data.examples import Examples
from streamjury_training.evaluation.metrics import bootstrap, named, scores_of, tally
from streamjury_training.evaluation.trial import Trial, try_model

LEVEL = 0.05


class Comparison(NamedTuple):
    """A difference is the second model's score minus the first's."""

    models: tuple[str, str]
    differences: dict[str, float]
    intervals: dict[str, list[float]]
    only_right: tuple[int, int]  # for each model, the rows that it alone got right
    p_value: float
    trained_on: bool = False  # whether every row was, by one model or the other

    @property
    def significant(self) -> bool:
        return self.p_value < LEVEL

    @property
    def better(self) -> str | None:
        """The model that is right more often, unless chance explains that."""
        return self.models[np.argmax(self.only_right)] if self.significant else None

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"significant": self.significant, "better": self.better}

    def __str__(self) -> str:
        first, second = self.models
        counts = (
            f"Rows that only {first} got right: {self.only_right[0]:,}; only {second}: "
            f"{self.only_right[1]:,} (McNemar's test, p {_p(self.p_value)})."
        )
        if self.better:
            gap = 100 * abs(self.differences["accuracy"])
            verdict = f"{self.better} is better, by {gap:.1f} points of accuracy"
            verdict += ": the difference is significant."
        else:
            verdict = "The difference in accuracy is not significant: chance can explain it."
        low, high = self.intervals["macro_f1"]
        favoured = second if low > 0 else first if high < 0 else self.better
        if favoured != self.better:
            counts += f" But macro-F1, in which rare labels count as much, favours {favoured}."
        if self.trained_on:
            counts += " As these rows were trained on, that says nothing of new texts."
        return f"{verdict} {counts}"


def compare(first: Model, second: Model, examples: Examples) -> Comparison:
    """Neither model may have trained on the examples."""
    check_comparable(first, second)
    trials = try_model(first, examples), try_model(second, examples)
    return compare_trials((first.id, second.id), *trials)


def check_comparable(first: Model, second: Model) -> None:
    if first.kind != second.kind:
        raise ModelError(
            f"{first.id} labels {first.kind} and {second.id} labels {second.kind}; "
            "compare two models of one kind"
        )


def compare_trials(models: tuple[str, str], first: Trial, second: Trial) -> Comparison:
    """The trials are of the same texts. The intervals are from a paired bootstrap."""
    one, other = first.marks, second.marks
    labels = dict.fromkeys(first.labels + second.labels)
    positions = {label: position for position, label in enumerate(labels)}
    renumbered = np.array([positions[label] for label in second.labels])
    renumbered[other.targets] = one.targets  # also where the models spell a label differently
    (targets, ones, others), counts = tally(one.targets, one.votes, renumbered[other.votes])

    def differences(counts: Array) -> Array:
        return scores_of(targets, others, counts) - scores_of(targets, ones, counts)

    intervals = bootstrap(differences, counts)
    alone = int((one.right > other.right).sum()), int((other.right > one.right).sum())
    return Comparison(models, named(differences(counts)), named(intervals), alone, mcnemar(*alone))


def mcnemar(wins: int, losses: int) -> float:
    """The chance that a fair coin gives so uneven a split. Serving has no scipy to ask."""
    tosses, fewer = wins + losses, np.arange(min(wins, losses))
    log_ways = np.cumsum(np.log(np.append(1, (tosses - fewer) / (fewer + 1))))
    return min(1.0, 2 * float(np.exp(log_ways - tosses * np.log(2)).sum()))


def _p(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"= {value:.3f}"
