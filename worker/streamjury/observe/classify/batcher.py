"""A thread that labels requests. Those that wait together are labelled together."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from queue import SimpleQueue
from threading import Thread
from typing import NamedTuple

import numpy as np

from streamjury.intake.columns import Messages, Numbered
from streamjury.intake.readings import Reader
from streamjury.labelling import label
from streamjury.outcomes import Outcome
from streamjury.packed import Packed
from streamjury.router import Router

_EXPLAINED_AT_ONCE = 16


class _Job(NamedTuple):
    values: Iterable[bytes]  # lazy, so that the work of making them is off the event loop too
    places: range
    explain: bool
    outcomes: asyncio.Future[list[Outcome]]


class Batcher:
    def __init__(self, reader: Reader, router: Callable[[], Router], at_once: int) -> None:
        self._reader, self._router, self._at_once = reader, router, at_once
        self._loop = asyncio.get_running_loop()
        self._waiting: SimpleQueue[_Job | None] = SimpleQueue()
        Thread(target=self._serve, name="classify", daemon=True).start()

    def at_once(self, explain: bool) -> int:
        """The most messages in a batch, which bounds how long another request waits for it."""
        return _EXPLAINED_AT_ONCE if explain else self._at_once

    async def label(self, values: Iterable[bytes], places: range, explain: bool) -> list[Outcome]:
        job = _Job(values, places, explain, self._loop.create_future())
        self._waiting.put(job)
        return await job.outcomes

    async def close(self) -> None:
        self._waiting.put(None)
        await asyncio.to_thread(self._reader.close)

    def _serve(self) -> None:
        for jobs in self._batches():
            try:
                shares: Sequence[list[Outcome] | Exception] = self._label(jobs)
            except Exception as error:
                shares = [error] * len(jobs)
            # The worker may have ended meanwhile.
            with suppress(RuntimeError):
                self._loop.call_soon_threadsafe(_hand_over, jobs, shares)

    def _batches(self) -> Iterator[list[_Job]]:
        jobs: list[_Job] = []
        size = 0
        for job in iter(self._waiting.get, None):
            size += len(job.places)
            if jobs and (job.explain != jobs[0].explain or size > self.at_once(job.explain)):
                yield jobs
                jobs, size = [], len(job.places)
            if not job.outcomes.cancelled():
                jobs.append(job)
            if jobs and self._waiting.empty():
                yield jobs
                jobs, size = [], 0

    def _label(self, jobs: list[_Job]) -> list[list[Outcome]]:
        messages = Messages(Packed.of(chain.from_iterable(job.values for job in jobs)))
        places = np.fromiter(chain.from_iterable(job.places for job in jobs), np.int64)
        sources = Numbered.at({}, "index", places)
        explain = jobs[0].explain
        labelled = label(self._reader, self._router(), messages, sources, explain=explain)
        outcomes = iter(labelled.outcomes)
        return [list(islice(outcomes, len(job.places))) for job in jobs]


def _hand_over(jobs: list[_Job], shares: Sequence[list[Outcome] | Exception]) -> None:
    for job, share in zip(jobs, shares, strict=True):
        if job.outcomes.cancelled():
            continue
        if isinstance(share, Exception):
            job.outcomes.set_exception(share)
        else:
            job.outcomes.set_result(share)
