"""The options that the Kafka commands share."""

from pathlib import Path
from typing import Annotated

import typer

Brokers = Annotated[
    str | None,
    typer.Option(help="host:port, with commas between several.", show_default="localhost:9092"),
]
Config = Annotated[Path | None, typer.Option(help="A TOML file of settings.")]
