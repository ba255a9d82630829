"""Telling the user how training is going, on standard error."""

from collections.abc import Iterator, Sequence
from time import monotonic
from typing import TypeVar

from rich.console import Console
from rich.progress import track

Step = TypeVar("Step")

console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
_LOG_EVERY_SECONDS = 60


def say(message: str) -> None:
    console.print(message)


def steps(items: Sequence[Step], doing: str) -> Iterator[Step]:
    """A bar with the time left or, in a log, a line a minute."""
    if console.is_terminal:
        yield from track(items, doing, console=console, transient=True)
        return
    started = logged = monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if done < len(items) and monotonic() - logged > _LOG_EVERY_SECONDS:
            logged = monotonic()
            minutes = (logged - started) / done * (len(items) - done) / 60
            say(f"{doing}: {done / len(items):.0%}, about {minutes:.0f} min left")
