from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from streamjury.cli.feedback_options import PipelineName, chosen_pipeline, in_sheets
from streamjury.cli.kafka_options import Brokers, Config
from streamjury.cli.models import Versions, announce
from streamjury.cli.options import LabelColumn, Sheet, TextColumn
from streamjury.errors import needing_extra
from streamjury.wording import counted

if TYPE_CHECKING:
    from streamjury.intake.corrections import Correction

NOT_PROMOTED = 3


def retrain(
    folder: Versions,
    data: Annotated[
        list[Path],
        typer.Option(help="What the live model was trained on. May be repeated.", exists=True),
    ],
    holdout: Annotated[
        Path, typer.Option(help="Labelled rows that no model trains on.", exists=True)
    ],
    corrections: Annotated[
        list[Path] | None,
        typer.Option(help="A sheet to use in place of the feedback topic.", exists=True),
    ] = None,
    version: Annotated[
        str | None, typer.Option(help="A name for the new version.", show_default="the time")
    ] = None,
    members: Annotated[
        str | None, typer.Option(help="As for train.", show_default="the live model's")
    ] = None,
    lexicons: Annotated[
        Path | None, typer.Option(help="As for train.", exists=True, file_okay=False)
    ] = None,
    encoder: Annotated[str | None, typer.Option(help="As for train.")] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    sheet: Sheet = None,
    name: PipelineName = None,
    brokers: Brokers = None,
    config: Config = None,
) -> None:
    """Train a new version with the corrections, and promote it only if it is better.

    Ends with status 3 if it is not promoted.
    """
    from streamjury.bundle.contents import save
    from streamjury.model import load
    from streamjury.versions.promotion import promote, succession

    with needing_extra("train", "training"):
        from streamjury_training import retraining, trainer
        from streamjury_training.data import Columns, read_labelled

    replacing, out = succession(folder, version)
    live = load(folder / replacing.version)
    found = in_sheets(corrections) if corrections else _on_topic(config, brokers, name)
    columns = Columns(text_column, label_column, sheet)
    examples, test = (read_labelled(live.kind, paths, columns) for paths in (data, [holdout]))
    division = retraining.divide(live, examples, test, found)
    recipe = retraining.recipe_of(live, members, lexicons, encoder)
    save(trainer.train(out.name, recipe, division.training).contents, out)
    if not retraining.is_better(live, load(out), division):
        typer.echo(f"{replacing.version} stays live. The new version is kept in {out}.")
        raise typer.Exit(NOT_PROMOTED)
    announce(folder, promote(folder, out.name, replacing=replacing))


def _on_topic(config: Path | None, brokers: str | None, name: str | None) -> "list[Correction]":
    import asyncio

    from streamjury.stream.chores.sheets import corrections_on

    corrections, invalid = asyncio.run(corrections_on(*chosen_pipeline(config, brokers, name)))
    if invalid:
        typer.echo(f"Left out {counted(invalid, 'invalid correction')}", err=True)
    return corrections
