"""What a supervised process runs: an ordinary worker, which reports to its supervisor."""

import asyncio
import json
import os
import pickle
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress

from streamjury.errors import SettingsError, StreamjuryError
from streamjury.observe.logs import faults_logged, start_logging
from streamjury.settings import Settings
from streamjury.stream.client.broker_errors import Denied

_SUPERVISOR = 0


def main() -> None:
    name, settings = pickle.load(sys.stdin.buffer)
    asked_to_stop: Future[None] = Future()
    threading.Thread(target=_obey, args=(asked_to_stop,), daemon=True).start()
    start_logging(settings.log_level, settings.log_format, worker=name)
    with faults_logged(settings.log_format):
        try:
            _work(settings, asked_to_stop)
        except StreamjuryError as error:
            _report(fault=str(error), lasting=isinstance(error, SettingsError | Denied))
            sys.exit(1)


def _obey(asked_to_stop: Future[None]) -> None:
    """The socket closes with the supervisor, however that ends, and then this process ends too."""
    with suppress(ConnectionError):
        while os.read(_SUPERVISOR, 1):
            asked_to_stop.set_result(None)
    os._exit(1)


def _work(settings: Settings, asked_to_stop: Future[None]) -> None:
    # These take seconds to import, and the supervisor is watched by now.
    from streamjury.stream.observed import observed
    from streamjury.stream.process import run_process
    from streamjury.stream.waiting import first_of
    from streamjury.stream.worker import Worker

    worker = Worker(settings)

    async def report_readiness() -> None:
        while not all(agent.health.ready for agent in worker.agents):
            await asyncio.sleep(0.1)
        _report(ready=True)
        await asyncio.Future()

    async def serve() -> None:
        asyncio.wrap_future(asked_to_stop).add_done_callback(lambda _: worker.stopping.set())
        async with observed(worker, settings.metrics_port) as listening:
            _report(address=listening.address)
            await first_of(worker.run(), report_readiness())

    run_process(serve(), worker.stopping)


def _report(**news: object) -> None:
    os.write(_SUPERVISOR, json.dumps(news).encode() + b"\n")


if __name__ == "__main__":
    main()
