"""Ways to wait: for the first of several jobs, for all of them, for an event, and between tries."""

import asyncio
from collections.abc import Awaitable, Coroutine, Iterable, Iterator
from contextlib import suppress
from typing import Any

FIRST_PAUSE = 0.5


async def first_of(*jobs: Coroutine[Any, Any, Any]) -> None:
    """Run the jobs until one ends or fails, and cancel the others."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    for task in done:
        task.result()


async def all_of(jobs: Iterable[Awaitable[Any]]) -> None:
    """Run every job to its end, and only then raise the first fault."""
    for result in await asyncio.gather(*jobs, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result


async def set_within(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
    return event.is_set()


def pauses(longest: float = 30) -> Iterator[float]:
    """Seconds to wait before each new try: twice as many as the last time, up to `longest`."""
    pause = FIRST_PAUSE
    while True:
        yield pause
        pause = min(pause * 2, longest)
