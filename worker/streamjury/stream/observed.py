"""A worker, seen over HTTP."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from aiohttp import web
from prometheus_client import Metric

from streamjury.observe.classify.desk import Desk
from streamjury.observe.classify.endpoint import Endpoint
from streamjury.observe.health import Check
from streamjury.observe.server import Listening, serve_http
from streamjury.settings import Settings, reveal
from streamjury.stream.agent import Agent
from streamjury.stream.client.closing import close
from streamjury.stream.process import run_process
from streamjury.stream.worker import Worker


def run_observed(settings: Settings) -> None:
    worker = Worker(settings)

    async def serve() -> None:
        async with observed(worker, settings.metrics_port) as listening:
            listening.announce()
            await worker.run()

    run_process(serve(), worker.stopping)


@asynccontextmanager
async def observed(worker: Worker, port: int) -> AsyncIterator[Listening]:
    """Serve metrics, health, the page and /classify while the context lasts."""
    settings = worker.settings
    desks = {agent.pipeline.name: _desk(agent) for agent in worker.agents}
    subject = _Subject(worker, Endpoint(desks, settings.requests_per_second))
    async with AsyncExitStack() as stack:
        for desk in desks.values():
            stack.push_async_callback(close, desk.close)
        async with serve_http(settings.metrics_host, port, reveal(settings.token), subject) as it:
            yield it


def _desk(agent: Agent) -> Desk:
    pipeline = agent.pipeline
    return Desk(pipeline.kind, pipeline.intake, pipeline.explain, lambda: agent.labeller.router)


class _Subject:
    def __init__(self, worker: Worker, endpoint: Endpoint) -> None:
        self._worker, self._endpoint = worker, endpoint

    async def metrics(self) -> list[Metric]:
        return list(self._worker.metrics.registry.collect())

    async def states(self, check: Check) -> dict[str, str]:
        return {agent.pipeline.name: agent.health.state(check) for agent in self._worker.agents}

    async def classify(self, request: web.Request) -> web.StreamResponse:
        return await self._endpoint.answer(request)
