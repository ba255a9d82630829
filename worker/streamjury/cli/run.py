import logging
from typing import Annotated

import typer

from streamjury.cli.kafka_options import Brokers, Config
from streamjury.errors import SettingsError


def run(
    brokers: Brokers = None,
    config: Config = None,
    pipeline: Annotated[
        list[str] | None, typer.Option(help="Run only this pipeline. May be repeated.")
    ] = None,
    metrics_host: Annotated[
        str | None, typer.Option(help="Where to serve metrics.", show_default="127.0.0.1")
    ] = None,
    metrics_port: Annotated[
        int | None, typer.Option(help="0 takes any free port.", show_default="9464")
    ] = None,
    log_level: Annotated[
        str | None, typer.Option(help="debug, info, warning or error.", show_default="info")
    ] = None,
) -> None:
    """Label messages from Kafka until stopped."""
    from streamjury.observe.logs import start_logging
    from streamjury.settings import load_settings, unknown_variables

    settings = load_settings(
        config,
        brokers=brokers,
        metrics_host=metrics_host,
        metrics_port=metrics_port,
        log_level=log_level,
    )
    if pipeline:
        for name in set(pipeline) - settings.pipelines.keys():
            known = ", ".join(settings.pipelines)
            raise SettingsError(f"There is no pipeline {name}. Choose from: {known}.")
        chosen = {name: settings.pipelines[name] for name in pipeline}
        settings = settings.model_copy(update={"pipelines": chosen})
    start_logging(settings.log_level, settings.log_format)
    for name in unknown_variables():
        logging.getLogger(__name__).warning("The variable %s is no setting, and is ignored", name)

    from streamjury.stream.observed import observed
    from streamjury.stream.process import run_process
    from streamjury.stream.worker import Worker

    worker = Worker(settings)

    async def serve() -> None:
        async with observed(worker, settings.metrics_port):
            await worker.run()

    run_process(serve(), worker.stopping)
