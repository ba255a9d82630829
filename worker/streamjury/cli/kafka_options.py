"""The options that the Kafka commands share."""

import re
from datetime import UTC, datetime
from pathlib import Path
from time import time
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from streamjury.settings import Settings

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def settings_for(
    config: Path | None, brokers: str | None, pipelines: list[str] | None = None
) -> "Settings":
    """For a command that does one job and ends. Its log holds warnings alone."""
    from streamjury.observe.logs import start_logging
    from streamjury.settings import load_settings, warn_of_unknown_variables

    start_logging()
    warn_of_unknown_variables()
    return load_settings(config, brokers=brokers).only(pipelines)


def topic_name(name: str | None) -> str | None:
    from streamjury.settings import check_name

    try:
        return None if name is None else check_name(name)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


def milliseconds(text: str) -> int:
    """Since 1970. A time that names no zone is in UTC, like those that the commands print."""
    if age := re.fullmatch(r"(\d{1,9}(?:\.\d+)?)([smhd])", text):
        seconds = time() - float(age[1]) * _SECONDS[age[2]]
    else:
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            raise typer.BadParameter(
                "write a time such as 2026-03-01T12:00Z, or an age such as 90s, 15m, 2h or 7d"
            ) from None
        seconds = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return max(0, round(seconds * 1000))


def _time_option(help: str) -> Any:
    return typer.Option(parser=milliseconds, metavar="TIME", help=help)


Topic = Annotated[
    str, typer.Argument(callback=topic_name, help="Such as tweets.raw or tweets.labeled.")
]
Brokers = Annotated[
    str | None,
    typer.Option(help="host:port, with commas between several.", show_default="localhost:9092"),
]
Config = Annotated[Path | None, typer.Option(help="A TOML file of settings.")]
Pipelines = Annotated[
    list[str] | None, typer.Option("--pipeline", help="Only this pipeline. May be repeated.")
]
Since = Annotated[int | None, _time_option("From this time (ISO 8601, UTC) or age (15m, 2h, 7d).")]
Until = Annotated[int | None, _time_option("Up to this time or age.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
