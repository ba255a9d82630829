import json

import typer

from streamjury.cli.kafka_options import AsJson, Brokers, Config, Pipelines, settings_for


def lag(
    pipelines: Pipelines = None,
    as_json: AsJson = False,
    brokers: Brokers = None,
    config: Config = None,
) -> None:
    """Show how far behind each partition is, in messages and in seconds."""
    import asyncio

    from rich.console import Console
    from rich.table import Column, Table

    from streamjury.stream.chores.lag import Lag, measure_lag

    settings = settings_for(config, brokers, pipelines)
    lags = [
        found
        for pipeline in settings.pipelines.values()
        for found in asyncio.run(measure_lag(settings, pipeline))
    ]
    if as_json:
        for found in lags:
            typer.echo(json.dumps(found._asdict()))
        return
    figures = (Column(name, justify="right") for name in Lag._fields[2:])
    table = Table(*Lag._fields[:2], *figures, box=None, pad_edge=False)
    for found in lags:
        table.add_row(*found[:2], *("-" if it is None else f"{it:,}" for it in found[2:]))
    # A line too long for the terminal is better than a figure cut short.
    Console(width=1000).print(table)
