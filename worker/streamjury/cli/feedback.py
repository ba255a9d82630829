from pathlib import Path
from typing import Annotated

import typer

from streamjury.cli.feedback_options import PipelineName, chosen_pipeline, in_sheets
from streamjury.cli.kafka_options import Brokers, Config, Since
from streamjury.cli.retrain import retrain
from streamjury.errors import DataError
from streamjury.wording import counted

app = typer.Typer(
    help="Export uncertain messages, and retrain with corrections.", no_args_is_help=True
)


@app.command()
def export(
    out: Annotated[Path, typer.Argument(help="The CSV file to write.")],
    name: PipelineName = None,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="The newest so many.")] = 1000,
    since: Since = None,
    below: Annotated[
        float, typer.Option(min=0, max=1, help="Also take verdicts under this confidence.")
    ] = 0,
    brokers: Brokers = None,
    config: Config = None,
) -> None:
    """Write uncertain messages to a sheet, with an empty `label` column to fill in."""
    import asyncio

    from streamjury.intake.tables.safe_csv import write_csv
    from streamjury.stream.chores.sheets import HEADER, rows_to_label

    if out.exists() or out.suffix.lower() != ".csv":
        raise DataError(f"{out} must be a new file, named *.csv; a sheet is never overwritten")
    settings, pipeline = chosen_pipeline(config, brokers, name, needs_feedback=False)
    rows, left_out = asyncio.run(rows_to_label(settings, pipeline, limit, since, below))
    for reason, count in left_out.items():
        typer.echo(f"Left out {counted(count, 'message')}: {reason}", err=True)
    if not rows:
        typer.echo("No message waits for a label. --below 0.6 would take less confident ones too.")
        return
    try:
        with out.open("xb") as file:
            write_csv(file, HEADER, rows)
    except OSError as error:
        raise DataError(f"{out} cannot be written: {error.strerror}") from error
    typer.echo(f"Wrote {counted(len(rows), 'message')} to {out}. Fill in its column `label`.")


@app.command()
def send(
    files: Annotated[list[Path], typer.Argument(help="Labelled sheets.", exists=True)],
    name: PipelineName = None,
    brokers: Brokers = None,
    config: Config = None,
) -> None:
    """Send the labelled rows of a sheet to the feedback topic, as corrections."""
    import asyncio

    from streamjury.stream.chores.sheets import send_corrections

    settings, pipeline = chosen_pipeline(config, brokers, name)
    corrections = in_sheets(files)
    asyncio.run(send_corrections(settings, str(pipeline.feedback), corrections))
    typer.echo(f"Sent {counted(len(corrections), 'correction')} to {pipeline.feedback}")


app.command()(retrain)
