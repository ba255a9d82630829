"""The reports on one model, or on two, that are tried on test data."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from streamjury.kernels import Array
from streamjury.model import Model
from streamjury_training.checks import check_test
from streamjury_training.comparison import compare_trials
from streamjury_training.evaluation import try_model
from streamjury_training.examples import Examples, counted
from streamjury_training.progress import say
from streamjury_training.report.report import Report


def reports_on(models: Sequence[Model], examples: Examples) -> tuple[list[Report], dict[str, Any]]:
    """A report on each, without the rows that either trained on; and the answer for `--json`."""
    tests = [check_test(examples, model.labels, model.fingerprints) for model in models]
    for message in dict.fromkeys(str(finding) for test in tests for finding in test.findings):
        say(message)
    seen = np.any([test.seen for test in tests], axis=0)
    reports, answers = [], []
    for model, test in zip(models, tests, strict=True):
        trial = try_model(model, test.examples)
        answer = {"model": model.id, **trial.scores}
        if seen.any():
            trial = trial if seen.all() else trial.at(np.flatnonzero(~seen))
            answer["unseen"] = None if seen.all() else trial.scores
        answers.append(answer)
        reports.append(
            Report(model, trial, _basis(seen), test.findings, trained_on=bool(seen.all()))
        )
    if len(reports) == 1:
        return reports, answers[0]
    first, second = reports
    comparison = compare_trials((first.model.id, second.model.id), first.trial, second.trial)
    answer = comparison.as_json() | {"scores": answers}
    return [first, replace(second, comparison=comparison)], answer


def _basis(seen: Array) -> str:
    if seen.all() or not seen.any():
        return f"Measured on {counted(len(seen))}."
    return (
        f"Measured on {counted(int((~seen).sum()))}, without {seen.sum():,} that were trained on."
    )
