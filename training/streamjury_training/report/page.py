"""The report as one HTML file that needs nothing else."""

import os
from pathlib import Path

import jinja2
import numpy as np

from streamjury.errors import SettingsError
from streamjury_training.evaluation.metrics import score_votes
from streamjury_training.progress import say
from streamjury_training.report import confidence, labels, summary
from streamjury_training.report.report import Report
from streamjury_training.report.speed import texts_a_second
from streamjury_training.report.words import telling_words


def check_writable(path: Path) -> None:
    """Asked before the work, and not after it."""
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise SettingsError(f"the report cannot be {path}; give --report a file that ends in .html")
    nearest = next(place for place in (path, *path.resolve().parents) if place.exists())
    if not (os.access(nearest, os.W_OK) and (nearest == path or nearest.is_dir())):
        raise SettingsError(f"the report cannot be written to {nearest}; give another --report")


def write(report: Report, path: Path) -> None:
    page = render(report)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(page, "utf-8", errors="replace")
    except OSError as error:
        raise SettingsError(f"the report cannot be written to {path}: {error}") from error
    say(f"Wrote the report to {path}. It quotes the data, so share it with care.")


def render(report: Report) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "percent": summary.percent,
        "between": summary.between,
        "thousands": "{:,.0f}".format,
    }
    model, trial, marks = report.model, report.trial, report.trial.marks
    commonest = np.full_like(marks.targets, np.bincount(marks.targets).argmax())
    return templates.get_template("page.html").render(
        report=report,
        model=model,
        scores=trial.scores,
        headline=summary.headline(report),
        remarks=list(summary.remarks(report)),
        guess=score_votes(marks.targets, commonest),
        each_label=labels.each_label(trial),
        words=telling_words(model, trial),
        matrix=labels.matrix(trial),
        mistakes=labels.commonest_mistakes(trial),
        suspects=labels.suspects(trial),
        bands=confidence.bands(marks),
        curve=confidence.curve(marks),
        offers=confidence.offers(marks),
        kept=confidence.group(marks, ~marks.uncertain, model.doubt.confidence or 0),
        speed=float(f"{texts_a_second(model, trial):.2g}"),
    )
