"""/metrics, /healthz and /readyz."""

import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CollectorRegistry
from prometheus_client.aiohttp import make_aiohttp_handler

from streamjury.errors import SettingsError
from streamjury.observe.health import Health

log = logging.getLogger(__name__)


@asynccontextmanager
async def serve_http(
    host: str, port: int, registry: CollectorRegistry, healths: Mapping[str, Health]
) -> AsyncIterator[str]:
    """Listen while the context lasts, and give the address. Port 0 takes any free one."""

    async def healthz(_: web.Request) -> web.Response:
        return _answer({name: "stalled" if it.stalled else "ok" for name, it in healths.items()})

    async def readyz(_: web.Request) -> web.Response:
        return _answer({name: "ok" if it.ready else "waiting" for name, it in healths.items()})

    app = web.Application()
    app.router.add_get("/metrics", make_aiohttp_handler(registry))
    app.router.add_get("/healthz", healthz)
    app.router.add_get("/readyz", readyz)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        site = await _listen(runner, host, port)
        log.info("Metrics are at %s/metrics", site.name)
        yield site.name
    finally:
        await runner.cleanup()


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


def _answer(states: dict[str, str]) -> web.Response:
    return web.json_response(states, status=200 if set(states.values()) == {"ok"} else 503)
