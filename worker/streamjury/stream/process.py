"""Run a job as the whole process: on uvloop, with SIGTERM and Ctrl-C asking it to stop."""

import asyncio
import logging
import os
import signal
import threading
from collections.abc import Coroutine
from typing import Any

import uvloop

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


def _abandon(error: Exception) -> None:
    log.error("Ending with a batch still running: %s", error)
    os._exit(1)
