"""Give up a client at any moment, with no connection or task of it left behind.

This leans on private parts of aiokafka's clients. tests/stream/test_closing.py pins them.
"""

import asyncio
from collections.abc import Awaitable, Callable
from inspect import getcoroutinelocals
from typing import Any, TypeAlias

import aiokafka

Stop: TypeAlias = Callable[[], Awaitable[object]]

CLOSE_SECONDS = 2.0


async def close(stop: Stop) -> None:
    """`stop` has `CLOSE_SECONDS`, even if its caller is cancelled, and its faults are dropped.

    A client whose broker is gone would wait without end. And aiokafka raises CancelledError when it
    stops a task that has not begun, which would silently end whichever task had asked.
    """
    stopping = asyncio.wait_for(stop(), CLOSE_SECONDS)
    await asyncio.shield(asyncio.gather(stopping, return_exceptions=True))


async def dismantle(stop: Stop, client: aiokafka.AIOKafkaClient, *parts: object) -> None:
    """However `stop` ends, cancel each task that runs a method of `parts`, and close their client.

    A stop that is cut short leaves such tasks, and they would connect again.
    """
    try:
        await stop()
    finally:
        running = [task for task in asyncio.all_tasks() if _owner(task) in parts]
        for task in running:
            task.cancel()
        await close(lambda: asyncio.gather(*running, return_exceptions=True))
        await close(client.close)


def _owner(task: Any) -> object:
    return getcoroutinelocals(task.get_coro()).get("self", task)
