"""A worker, seen over HTTP."""

from contextlib import AbstractAsyncContextManager

from streamjury.observe.server import serve_http
from streamjury.stream.worker import Worker


def observed(worker: Worker, port: int) -> AbstractAsyncContextManager[str]:
    """Serve metrics and health while the context lasts, and give their address."""
    healths = {agent.pipeline.name: agent.health for agent in worker.agents}
    return serve_http(worker.settings.metrics_host, port, worker.metrics.registry, healths)
