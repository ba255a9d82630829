from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from streamjury.cli.kafka_options import Brokers, Config, Topic, settings_for
from streamjury.wording import counted


def send(
    topic: Topic,
    files: Annotated[list[Path], typer.Argument(exists=True, dir_okay=False)],
    brokers: Brokers = None,
    config: Config = None,
) -> None:
    """Send each line of a .jsonl or .ndjson file (or .gz of one), and any other file whole."""
    import asyncio

    from streamjury.stream.chores import messages

    found = (messages.Message(*named) for file in files for named in _values(file))
    count = asyncio.run(messages.send(settings_for(config, brokers), topic, found))
    typer.echo(f"Sent {counted(count, 'message')} to {topic}.", err=True)


def _values(file: Path) -> Iterator[tuple[str, bytes]]:
    from streamjury.intake.lines import read_lines

    if file.name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson")):
        yield from ((f"line {number} of {file}", line) for number, line in read_lines(file))
    else:
        yield str(file), file.read_bytes()
