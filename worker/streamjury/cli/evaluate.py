from pathlib import Path
from typing import Annotated

import orjson
import typer

from streamjury.cli.options import LabelColumn, LabelledData, Sheet, TextColumn
from streamjury.errors import SettingsError


def evaluate(
    model: Annotated[
        list[str], typer.Option(help="A model folder or a starter's name. Give two to compare.")
    ],
    data: LabelledData,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    sheet: Sheet = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    report: Annotated[
        Path | None, typer.Option(help="Also write an HTML report, on the last model given.")
    ] = None,
) -> None:
    """Score a model and each of its members on labelled data, or compare two models."""
    from rich.console import Console

    from streamjury.model import load
    from streamjury_training.data import Columns, read_labelled
    from streamjury_training.evaluation.comparison import check_comparable
    from streamjury_training.report import page, terminal
    from streamjury_training.report.of_test import reports_on

    if len(model) > 2:
        raise SettingsError(f"--model is given {len(model)} times; give one, or two to compare")
    if report:
        page.check_writable(report)
    models = list(map(load, model))
    check_comparable(models[0], models[-1])
    examples = read_labelled(models[0].kind, data, Columns(text_column, label_column, sheet))
    reports, answer = reports_on(models, examples)
    if as_json:
        typer.echo(orjson.dumps(answer, option=orjson.OPT_INDENT_2))
    else:
        for each in reports:
            terminal.show(each, Console(highlight=False))
    if report:
        page.write(reports[-1], report)
