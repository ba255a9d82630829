"""One port for metrics and health, which are open, and the page and /classify, which are not."""

import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import NamedTuple, Protocol

from aiohttp import web
from aiohttp.http import HttpProcessingError
from prometheus_client import Metric
from prometheus_client.aiohttp import make_aiohttp_handler
from prometheus_client.registry import Collector, CollectorRegistry

from streamjury.errors import SettingsError
from streamjury.observe import page
from streamjury.observe.access import Access
from streamjury.observe.health import OK, Check

log = logging.getLogger(__name__)
# aiohttp would log a malformed request with a piece of it, which may be the token or a message.
log.addFilter(lambda it: not (it.exc_info and isinstance(it.exc_info[1], HttpProcessingError)))


class Subject(Protocol):
    """What the port tells of: one worker, or several under a supervisor."""

    async def metrics(self) -> list[Metric]: ...

    async def states(self, check: Check) -> dict[str, str]: ...

    async def classify(self, request: web.Request) -> web.StreamResponse: ...


class Listening(NamedTuple):
    address: str
    has_page: bool

    def announce(self) -> None:
        log.info("Metrics are at %s/metrics", self.address)
        if self.has_page:
            log.info("The page is at %s/", self.address)
        else:
            log.info("The page and /classify are off: the port is open to a network, with no token")


@asynccontextmanager
async def serve_http(
    host: str, port: int, token: str, subject: Subject
) -> AsyncIterator[Listening]:
    """Listen while the context lasts. Port 0 takes any free one."""
    access = Access(token)
    runner = web.AppRunner(
        _application(subject, access),
        logger=log,
        access_log=None,
        shutdown_timeout=1,
        # No work is done for a client that has left.
        handler_cancellation=True,
    )
    await runner.setup()
    try:
        site = await _listen(runner, host, port)
        access.listening([address[0] for address in runner.addresses])
        yield Listening(site.name, not access.closed)
    finally:
        await runner.cleanup()


def _application(subject: Subject, access: Access) -> web.Application:
    async def metrics(request: web.Request) -> web.StreamResponse:
        registry = CollectorRegistry(auto_describe=True)
        registry.register(_Collected(await subject.metrics()))
        return await make_aiohttp_handler(registry)(request)

    async def check(request: web.Request) -> web.Response:
        states = await subject.states("healthz" if request.path == "/healthz" else "readyz")
        return web.json_response(states, status=200 if set(states.values()) == {OK} else 503)

    async def status(_: web.Request) -> web.Response:
        healthy, ready = await subject.states("healthz"), await subject.states("readyz")
        return web.json_response(page.status(healthy, ready, await subject.metrics()))

    app = web.Application()
    app.router.add_get("/metrics", metrics)
    app.router.add_get("/healthz", check)
    app.router.add_get("/readyz", check)
    app.router.add_get("/status", access.guard(status))
    for path in page.FILES:
        app.router.add_get(path, access.guard(page.file))
    for path in ("/classify", "/classify/{pipeline}"):
        app.router.add_post(path, access.guard(subject.classify))
    return app


class _Collected(Collector):
    def __init__(self, families: list[Metric]) -> None:
        self._families = families

    def collect(self) -> Iterable[Metric]:
        return self._families


async def _listen(runner: web.AppRunner, host: str, port: int) -> web.TCPSite:
    site = web.TCPSite(runner, host, port)
    try:
        await site.start()
    except OSError as error:
        raise SettingsError(
            f"Cannot serve metrics on {host}:{port} ({error.strerror}). "
            "Choose another port with --metrics-port, or 0 for any free one."
        ) from None
    return site
