"""The command line. Each command is one file, and imports what is slow only when it runs."""

import sys

import typer

from streamjury.cli import broker, classify, demo, evaluate, run, send, tail, train
from streamjury.errors import StreamjuryError

app = typer.Typer(
    help="Label tweets and documents, from Kafka or from files.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(demo.demo)
app.command()(run.run)
app.command()(classify.classify)
app.command()(train.train)
app.command()(evaluate.evaluate)
app.command()(send.send)
app.command()(tail.tail)
app.command()(broker.broker)


def main() -> None:
    try:
        app()
    except StreamjuryError as error:
        sys.exit(f"streamjury: {error}")
