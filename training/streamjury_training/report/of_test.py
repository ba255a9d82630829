"""The reports on one model, or on two, that are tried on test data."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from streamjury.kernels import Array
from streamjury.model import Model
from streamjury.wording import counted
from streamjury_training.data.checks import CheckedTest, check_test
from streamjury_training.data.examples import Examples
from streamjury_training.evaluation.comparison import compare_trials
from streamjury_training.evaluation.trial import try_model
from streamjury_training.progress import say
from streamjury_training.report.report import Report


def reports_on(models: Sequence[Model], examples: Examples) -> tuple[list[Report], dict[str, Any]]:
    """A report on each, without the rows that either trained on; and the answer for `--json`."""
    tests = [check_test(examples, model.labels, model.fingerprints) for model in models]
    _say_findings(models, tests)
    seen = np.any([test.seen for test in tests], axis=0)
    reports, answers = [], []
    for model, test in zip(models, tests, strict=True):
        trial = try_model(model, test.examples)
        answer = {"model": model.id, **trial.scores}
        if seen.any():
            trial = trial if seen.all() else trial.at(np.flatnonzero(~seen))
            answer["unseen"] = None if seen.all() else trial.scores
        answers.append(answer)
        trained_on = bool(seen.all() and test.seen.any())
        reports.append(Report(model, trial, _basis(seen), test.findings, trained_on=trained_on))
    if len(reports) == 1:
        return reports, answers[0]
    first, second = reports
    comparison = compare_trials((first.model.id, second.model.id), first.trial, second.trial)
    comparison = comparison._replace(trained_on=bool(seen.all()))
    answer = comparison.as_json() | {"scores": answers}
    return [first, replace(second, comparison=comparison)], answer


def _say_findings(models: Sequence[Model], tests: Sequence[CheckedTest]) -> None:
    shared = [it for it in tests[0].findings if it in tests[-1].findings]
    for finding in shared:
        say(str(finding))
    for model, test in zip(models, tests, strict=True):
        for finding in test.findings:
            if finding not in shared:
                say(f"{model.id}: {finding}")


def _basis(seen: Array) -> str:
    if seen.all() or not seen.any():
        return f"Measured on {counted(len(seen))}."
    new = counted(int((~seen).sum()))
    return f"Measured on {new}, without the {seen.sum():,} that training had seen."
