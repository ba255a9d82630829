"""The command line. Each command is one file, and imports what is slow only when it runs."""

import sys

import typer

from streamjury.cli import (
    broker,
    classify,
    dead_letters,
    demo,
    evaluate,
    feedback,
    lag,
    models,
    relabel,
    run,
    send,
    tail,
    train,
)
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
app.command()(lag.lag)
app.command()(relabel.relabel)
app.add_typer(dead_letters.app, name="dead-letters")
app.add_typer(models.app, name="models")
app.add_typer(feedback.app, name="feedback")
app.command()(broker.broker)


def main() -> None:
    try:
        app()
    except StreamjuryError as error:
        sys.exit(f"streamjury: {error}")
