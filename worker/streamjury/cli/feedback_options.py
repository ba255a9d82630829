"""What the feedback commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from streamjury.cli.kafka_options import settings_for
from streamjury.errors import DataError, SettingsError

if TYPE_CHECKING:
    from streamjury.intake.corrections import Correction
    from streamjury.settings import Pipeline, Settings

PipelineName = Annotated[
    str | None, typer.Option("--pipeline", help="Needed if more than one could be meant.")
]


def chosen_pipeline(
    config: Path | None, brokers: str | None, name: str | None, *, needs_feedback: bool = True
) -> "tuple[Settings, Pipeline]":
    """The one that is named, else the only one with a feedback topic, else the only one."""
    settings = settings_for(config, brokers, [name] if name else None)
    fitting = [pipeline for pipeline in settings.pipelines.values() if pipeline.feedback]
    if needs_feedback and not fitting:
        first = next(iter(settings.pipelines))
        raise SettingsError(
            f'There is no feedback topic. Set feedback = "{first}.feedback" under '
            f"[pipelines.{first}], and give that file with --config."
        )
    pipeline, *others = fitting or settings.pipelines.values()
    if others:
        names = ", ".join(it.name for it in (pipeline, *others))
        raise SettingsError(f"Choose a pipeline with --pipeline: {names}.")
    return settings, pipeline


def in_sheets(files: list[Path]) -> "list[Correction]":
    from streamjury.intake.corrections import read_sheet

    corrections = [correction for file in files for correction in read_sheet(file)]
    if not corrections:
        raise DataError(f"no row of {files[0]} has a label yet; fill in its column `label`")
    return corrections
