from typing import Annotated

import typer

from streamjury.cli.kafka_options import (
    AsJson,
    Brokers,
    Config,
    Pipelines,
    Since,
    Until,
    settings_for,
)

app = typer.Typer(help="List and replay dead letters.", no_args_is_help=True)


def _known(reasons: list[str] | None) -> list[str] | None:
    from streamjury.intake.reasons import REASONS

    if set(reasons or ()) - set(REASONS):
        raise typer.BadParameter(f"choose from {', '.join(REASONS)}")
    return reasons


Reasons = Annotated[
    list[str] | None,
    typer.Option("--reason", callback=_known, help="Only this reason. May be repeated."),
]


@app.command("list")
def list_(
    pipelines: Pipelines = None,
    reasons: Reasons = None,
    since: Since = None,
    until: Until = None,
    examples: Annotated[int, typer.Option(min=0, help="How many for each reason.")] = 2,
    as_json: AsJson = False,
    brokers: Brokers = None,
    config: Config = None,
) -> None:
    """Count the dead letters by reason, and show examples of each."""
    import asyncio

    from streamjury.stream.chores.replay import wording
    from streamjury.stream.chores.replay.letters import Choice
    from streamjury.stream.chores.replay.survey import survey

    settings = settings_for(config, brokers, pipelines)
    choice = Choice(reasons or (), since, until)
    for pipeline in settings.pipelines.values():
        groups = asyncio.run(survey(settings, pipeline, choice, examples))
        for line in (wording.as_json if as_json else wording.as_text)(pipeline, groups):
            typer.echo(line)


@app.command()
def replay(
    pipelines: Pipelines = None,
    reasons: Reasons = None,
    since: Since = None,
    until: Until = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would be sent, and write nothing.")
    ] = False,
    again: Annotated[
        bool, typer.Option("--again", help="Also those that came back from an earlier replay.")
    ] = False,
    brokers: Brokers = None,
    config: Config = None,
) -> None:
    """Send each dead letter's message to its input topic again, once."""
    import asyncio

    from streamjury.stream.chores.replay import wording
    from streamjury.stream.chores.replay.letters import Choice
    from streamjury.stream.chores.replay.sending import Replay

    settings = settings_for(config, brokers, pipelines)
    for pipeline in settings.pipelines.values():
        job = Replay(settings, pipeline, Choice(reasons or (), since, until), again)
        asyncio.run(job.rehearse() if dry_run else job.perform())
        for line in wording.outcome(job, "would replay" if dry_run else "replayed"):
            typer.echo(line)
