"""The report, as far as a terminal needs it."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from rich.console import Console
from rich.table import Table
from rich.text import Text

from streamjury.wording import counted
from streamjury_training.data.examples import Finding, listed
from streamjury_training.evaluation.metrics import SCORES
from streamjury_training.progress import say
from streamjury_training.report.report import Report
from streamjury_training.report.summary import headline, remarks


def show_data(counts: dict[str, int], findings: Iterable[Finding]) -> None:
    each = [f"{label!r} {rows:,}" for label, rows in counts.items()]
    say(f"{counted(sum(counts.values()))} with {counted(len(counts), 'label')}: {listed(each)}")
    for finding in findings:
        say(str(finding))


def show(report: Report, console: Console) -> None:
    console.print(_table(report))
    console.print(Text(headline(report), "bold"), Text(report.basis), sep="\n", soft_wrap=True)
    for text, warning in remarks(report):
        console.print(Text.assemble(("Warning: " * warning, "yellow"), text), soft_wrap=True)
    if report.comparison:
        console.print(Text(f"\n{report.comparison}", "bold"), soft_wrap=True)


def _table(report: Report) -> Table:
    scores = report.trial.scores
    table = Table(
        "",
        *(name.replace("_", " ") for name in SCORES),
        title=Text(f"{report.model.id}, {scores['rows']:,} rows"),
        caption=f"± is half the 95% interval. Calibration error: {scores['calibration_error']:.3f}",
    )
    table.add_row("ensemble", *_cells(scores), style="bold")
    for name, own in scores["members"].items():
        table.add_row(
            Text(name + " (not kept)" * (name not in report.model.jury.members)), *_cells(own)
        )
    if report.baseline:
        table.add_row("plain baseline", *_cells(report.baseline.scores))
    return table


def _cells(scores: dict[str, Any]) -> list[str]:
    return [f"{scores[name]:.3f} ±{np.ptp(scores['intervals'][name]) / 2:.3f}" for name in SCORES]
