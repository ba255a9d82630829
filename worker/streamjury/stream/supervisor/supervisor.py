"""Keep each worker running, and drain them all when asked to stop."""

import asyncio
import logging
from time import monotonic

import aiohttp

from streamjury.errors import StreamjuryError
from streamjury.observe.server import serve_http
from streamjury.settings import Settings, reveal
from streamjury.stream.process import run_process
from streamjury.stream.supervisor.child import Child
from streamjury.stream.supervisor.combined import Combined
from streamjury.stream.waiting import pauses, set_within

log = logging.getLogger(__name__)

STEADY_SECONDS = 60.0


def supervise(settings: Settings) -> None:
    supervisor = Supervisor(settings)
    run_process(supervisor.run(), supervisor.stopping)


class Supervisor:
    def __init__(self, settings: Settings) -> None:
        self.stopping = asyncio.Event()
        self._settings = settings
        self._children = [Child(settings, str(number)) for number in range(settings.workers)]
        self._faults: list[str] = []

    async def run(self) -> None:
        settings = self._settings
        host, port, token = settings.metrics_host, settings.metrics_port, reveal(settings.token)
        # With no limit of its own, so that a health check never waits behind /classify.
        connector = aiohttp.TCPConnector(limit=0)
        async with (
            aiohttp.ClientSession(connector=connector, timeout=aiohttp.ClientTimeout()) as session,
            serve_http(host, port, token, Combined(settings, self._children, session)) as listening,
            asyncio.TaskGroup() as jobs,
        ):
            listening.announce()
            first, *others = self._children
            jobs.create_task(self._keep_running(first))
            # It fills the kernels' cache for all, where each would run a compiler of its own.
            while not (first.address or self.stopping.is_set()):
                await set_within(self.stopping, 0.05)
            for child in others:
                jobs.create_task(self._keep_running(child))
        if self._faults:
            raise StreamjuryError(self._faults[0])

    async def _keep_running(self, child: Child) -> None:
        growing = pauses()
        while not self.stopping.is_set():
            started = monotonic()
            ending = await child.run(self.stopping)
            # Until some worker has been ready, nothing shows that these settings can work.
            proven = any(it.was_ready for it in self._children)
            if ending.lasting or (ending.foreseen and not proven):
                self.stopping.set()
            if self.stopping.is_set():
                if not ending.clean:
                    self._faults.append(ending.words)
                return
            if monotonic() - started > STEADY_SECONDS:
                growing = pauses()
            pause = next(growing)
            log.warning("Restarting worker %s in %g s. %s", child.name, pause, ending.words)
            if await set_within(self.stopping, pause):
                return
            child.restarts += 1
