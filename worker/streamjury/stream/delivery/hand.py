"""What is fetched and not yet acknowledged: batches in hand, and the runs behind them."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from itertools import chain

from aiokafka import TopicPartition

from streamjury.intake.readings import Kind
from streamjury.stream.delivery.pace import Pace
from streamjury.stream.wire.batch import Batch, Run


class Hand:
    """Only the oldest batch is delivered. One that fails stays the oldest, so none passes it."""

    def __init__(self, kind: Kind) -> None:
        self._pace = Pace(kind)
        self._batches: deque[Batch] = deque()
        self.waiting: deque[Run] = deque()
        # For each partition, the timestamp of the last run that was taken.
        self.stamps: dict[TopicPartition, int | None] = {}
        self.dropped = False
        self._moved = asyncio.Event()
        self._scopes: set[asyncio.Timeout] = set()

    def take(self, most: int | None) -> Batch:
        runs = self._pace.take(self.waiting, most)
        self.stamps |= {run.partition: run.timestamp for run in runs if run.size}
        self._batches.append(Batch.of(runs))
        return self._batches[-1]

    def oldest(self, partition: TopicPartition) -> Run | None:
        runs = chain(*(batch.runs for batch in self._batches), self.waiting)
        return next((run for run in runs if run.partition == partition), None)

    @asynccontextmanager
    async def holding(self) -> AsyncIterator[None]:
        """The block is cut short, with no error, if the batches are dropped."""
        try:
            async with asyncio.timeout(0 if self.dropped else None) as scope:
                self._scopes.add(scope)
                try:
                    yield
                finally:
                    self._scopes.discard(scope)
        except TimeoutError:
            if not scope.expired():
                raise

    async def reach(self, batch: Batch) -> None:
        """Wait until every batch before this one is acknowledged."""
        await self._until(lambda: self._batches[0] is batch and not self.dropped)

    async def emptied(self) -> None:
        await self._until(lambda: self.dropped or not self._batches)

    def pass_on(self, seconds_to_label: float) -> None:
        self._pace.labelled(seconds_to_label)
        self._batches.popleft()
        self._moved.set()

    def drop(self) -> None:
        """Give up every batch. They will be read again."""
        if not self.dropped:
            self.dropped = True
            self._moved.set()
            for scope in self._scopes:
                scope.reschedule(0)

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._moved.clear()
            await self._moved.wait()
