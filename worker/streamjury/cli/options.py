"""What the commands that use a model share."""

from pathlib import Path
from typing import Annotated

import typer

from streamjury.intake.readings import Kind

KindArgument = Annotated[Kind, typer.Argument(help="What the messages are.", show_default=False)]
LabelledData = Annotated[
    list[Path],
    typer.Option(
        help="Texts with labels: CSV, TSV, Excel, JSON Lines, JSON, Parquet, fastText, TASS XML, "
        "or a folder with a folder for each label. May be repeated.",
        exists=True,
        show_default=False,
    ),
]
TextColumn = Annotated[
    str | None, typer.Option(help="The column of the texts, if it is not found by its name.")
]
LabelColumn = Annotated[
    str | None, typer.Option(help="The column of the labels, if it is not found by its name.")
]
Sheet = Annotated[str | None, typer.Option(help="The sheet to read, if a workbook has several.")]
