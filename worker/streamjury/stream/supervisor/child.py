"""The supervisor's handle on one worker, through all its restarts.

They share a socket. Down it go the settings, so that no secret is on a command line, and later one
byte that asks for a drain. A signal would not do: a service manager sends its own to every process,
and a second one ends a worker at once. Up it come reports, as JSON Lines.
"""

import asyncio
import json
import logging
import pickle
import secrets
import socket
from contextlib import closing, suppress
from typing import Any, NamedTuple

from pydantic import SecretStr

from streamjury import launching
from streamjury.settings import Settings

log = logging.getLogger(__name__)

# Beyond `drain_seconds`, for leaving the groups.
GRACE_SECONDS = 8.0


class Ending(NamedTuple):
    words: str
    clean: bool = False
    foreseen: bool = False  # the worker named its fault
    lasting: bool = False  # no restart can mend it


class Child:
    def __init__(self, settings: Settings, name: str) -> None:
        self.name, self.restarts, self.was_ready = name, 0, False
        # Its own port is for the supervisor alone.
        self.address: str | None = None
        self.token = secrets.token_urlsafe()
        own = {"metrics_host": "127.0.0.1", "metrics_port": 0, "token": SecretStr(self.token)}
        self._settings = settings.model_copy(update=own)

    async def run(self, stopping: asyncio.Event) -> Ending:
        """Start the worker's process, and wait for its end."""
        ours, theirs = socket.socketpair()
        reader, writer = await asyncio.open_connection(sock=ours)
        with closing(writer):
            try:
                with theirs:
                    process = await _start(theirs)
            except OSError as error:
                return Ending(f"Cannot start a worker's process: {error}.", foreseen=True)
            log.info("Worker %s is process %d", self.name, process.pid)
            writer.write(pickle.dumps((self.name, self._settings)))
            stopper = asyncio.create_task(self._stop(process, writer, stopping))
            reports = await self._listen(reader)
            status = await process.wait()
            stopper.cancel()
        if "fault" in reports:
            return Ending(reports["fault"], foreseen=True, lasting=reports["lasting"])
        how = f"on signal {-status}" if status < 0 else f"with status {status}"
        return Ending(f"Worker {self.name} ended {how}.", not status or "address" not in reports)

    async def _listen(self, reader: asyncio.StreamReader) -> dict[str, Any]:
        reports: dict[str, Any] = {}
        with suppress(ConnectionError):
            async for line in reader:
                reports |= json.loads(line)
                self.address = reports.get("address")
                self.was_ready |= "ready" in reports
        self.address = None
        return reports

    async def _stop(
        self, process: asyncio.subprocess.Process, to: asyncio.StreamWriter, when: asyncio.Event
    ) -> None:
        await when.wait()
        # One that is still loading its models has nothing to drain.
        if self.address:
            to.write(b"\0")
            await asyncio.sleep(self._settings.drain_seconds + GRACE_SECONDS)
        with suppress(ProcessLookupError):
            process.kill()


async def _start(connection: socket.socket) -> asyncio.subprocess.Process:
    return await asyncio.create_subprocess_exec(
        *launching.command("streamjury.stream.supervisor.child_main"),
        stdin=connection.fileno(),
        # So that Ctrl-C in a terminal reaches the supervisor alone.
        start_new_session=True,
        env=launching.environment(),
    )
