from typing import Annotated

import typer

from streamjury.cli.kafka_options import Brokers, Config, Since, settings_for, topic_name
from streamjury.wording import counted


def relabel(
    pipeline: Annotated[str, typer.Argument(help="Such as tweets or documents.")],
    since: Since = None,
    model: Annotated[
        str | None,
        typer.Option(help="A model folder or a starter's name.", show_default="the pipeline's"),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            callback=topic_name, help="The topic for the verdicts.", show_default="the pipeline's"
        ),
    ] = None,
    brokers: Brokers = None,
    config: Config = None,
) -> None:
    """Label a pipeline's input again, up to its present end. Its workers are not disturbed."""
    import asyncio

    from rich.console import Console
    from rich.progress import Progress

    from streamjury.stream.chores import relabel as job

    settings = settings_for(config, brokers, [pipeline])
    chosen = job.pipeline_for(settings.pipelines[pipeline], model, output)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(chosen.input, total=None)

        def show(done: int, total: int) -> None:
            progress.update(task, completed=done, total=total)

        outcomes = asyncio.run(job.relabel(settings, chosen, since, show))
    typer.echo(
        f"Wrote {counted(outcomes['verdict'], 'verdict')} to {chosen.output} and "
        f"{counted(outcomes['dead_letter'], 'dead letter')} to {chosen.dead_letters}, "
        f"and skipped {counted(outcomes['notice'], 'notice')}.",
        err=True,
    )
