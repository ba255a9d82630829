from typing import Annotated

import typer

from streamjury.cli.kafka_options import Brokers, Config, settings_for
from streamjury.errors import SettingsError

READABLE_RATE = 12


def demo(
    count: Annotated[
        int | None, typer.Option(min=1, help="End once this many messages are answered.")
    ] = None,
    rate: Annotated[
        int | None,
        typer.Option(
            min=0,
            help="Messages a second. 0 sends them as fast as they are answered.",
            show_default=f"{READABLE_RATE}, or 0 with --count",
        ),
    ] = None,
    feed_only: Annotated[
        bool,
        typer.Option(
            "--feed-only", help="Start no worker: only send the samples to --brokers, for your own."
        ),
    ] = False,
    brokers: Brokers = None,
    config: Config = None,
) -> None:
    """Watch the real worker label sample tweets and documents. Needs no Kafka."""
    if rate is None:
        rate = 0 if count else READABLE_RATE
    if feed_only:
        from streamjury.stream.demo.feed import run_feed

        settings = settings_for(config, brokers)
        topics = ", ".join(pipeline.input for pipeline in settings.pipelines.values())
        typer.echo(f"Sending sample messages to {topics} at {settings.brokers}.", err=True)
        run_feed(settings, count, rate)
    elif brokers or config:
        raise SettingsError(
            "The demo brings its own broker and settings. Add --feed-only to send its samples "
            "to your broker, and label them with `streamjury run`."
        )
    else:
        typer.echo("Loading the models. The first start also compiles their kernels.", err=True)

        from streamjury.observe.logs import start_logging
        from streamjury.stream.demo.show import run_demo

        start_logging("error")
        run_demo(count, rate)
