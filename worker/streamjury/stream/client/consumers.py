"""Consumers, as the worker and the commands open them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from streamjury.settings import Settings
from streamjury.stream.client.closing import close
from streamjury.stream.client.connection import client_options, plain_errors
from streamjury.stream.client.fetching import RunConsumer


def membership(settings: Settings, group: str) -> dict[str, Any]:
    """The options of a consumer that joins a group."""
    session_ms = int(settings.session_seconds * 1000)
    return {
        "group_id": group,
        "session_timeout_ms": session_ms,
        "heartbeat_interval_ms": session_ms // 10,
    }


@asynccontextmanager
async def open_consumer(
    settings: Settings, topic: str, *, from_beginning: bool = True, **options: Any
) -> AsyncIterator[RunConsumer]:
    """Started, but with no partitions yet. Its faults name the topic."""
    start = "earliest" if from_beginning else "latest"
    consumer = RunConsumer(**client_options(settings), auto_offset_reset=start, **options)
    async with plain_errors(settings, f"read {topic}"):
        try:
            await consumer.start()
            yield consumer
        finally:
            await close(consumer.stop)
