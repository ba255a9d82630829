from typing import Annotated

import typer

from streamjury.cli.kafka_options import Brokers, Config


def run(
    brokers: Brokers = None,
    config: Config = None,
    pipeline: Annotated[
        list[str] | None, typer.Option(help="Run only this pipeline. May be repeated.")
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(help="Processes to run, behind one metrics port.", show_default="1"),
    ] = None,
    metrics_host: Annotated[
        str | None,
        typer.Option(help="Where to serve metrics and the page.", show_default="127.0.0.1"),
    ] = None,
    metrics_port: Annotated[
        int | None, typer.Option(help="0 takes any free port.", show_default="9464")
    ] = None,
    log_level: Annotated[
        str | None, typer.Option(help="debug, info, warning or error.", show_default="info")
    ] = None,
) -> None:
    """Label messages from Kafka until stopped."""
    from streamjury.observe.logs import faults_logged, start_logging
    from streamjury.settings import load_settings, warn_of_unknown_variables

    settings = load_settings(
        config,
        brokers=brokers,
        workers=workers,
        metrics_host=metrics_host,
        metrics_port=metrics_port,
        log_level=log_level,
    ).only(pipeline)
    start_logging(settings.log_level, settings.log_format)
    warn_of_unknown_variables()
    with faults_logged(settings.log_format):
        if settings.workers > 1:
            from streamjury.stream.supervisor.supervisor import supervise

            supervise(settings)
        else:
            from streamjury.stream.observed import run_observed

            run_observed(settings)
