"""Run a job as the whole process: on uvloop, with SIGTERM and Ctrl-C asking it to stop."""

import asyncio
import logging
import os
import signal
import threading
from collections.abc import Coroutine
from typing import Any

import uvloop
from aiokafka.errors import KafkaError

log = logging.getLogger(__name__)

SIGNALS = (signal.SIGTERM, signal.SIGINT)
EXIT_SECONDS = 3.0


def run_process(job: Coroutine[Any, Any, None], stopping: asyncio.Event) -> None:
    """The first signal sets `stopping`. A second one ends the process at once."""

    def ask_to_stop() -> None:
        stopping.set()
        for number in SIGNALS:
            asyncio.get_running_loop().add_signal_handler(number, os._exit, 128 + number)

    async def main() -> None:
        asyncio.get_running_loop().set_exception_handler(_unawaited)
        for number in SIGNALS:
            asyncio.get_running_loop().add_signal_handler(number, ask_to_stop)
        try:
            await job
        except Exception as error:
            # Python waits for its threads at exit, and one may be stuck in a batch.
            deadline = threading.Timer(EXIT_SECONDS, _abandon, [error])
            deadline.daemon = True
            deadline.start()
            raise

    uvloop.run(main())


def _unawaited(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A producer that fails gives its error to several futures, of which only one is awaited."""
    if not isinstance(context.get("exception"), KafkaError):
        loop.default_exception_handler(context)


def _abandon(error: Exception) -> None:
    log.error("Ending with a batch still running: %s", error)
    os._exit(1)
