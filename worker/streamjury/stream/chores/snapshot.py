"""A topic up to the end that it had when it was opened, for the commands that read and then end."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from aiokafka import TopicPartition

from streamjury.settings import Settings
from streamjury.stream.client.consumers import open_consumer
from streamjury.stream.client.fetching import RunConsumer
from streamjury.stream.client.topics import find_partitions
from streamjury.stream.wire.batch import Run
from streamjury.stream.wire.records import Record

PATIENCE_SECONDS = 40

Offsets = Mapping[TopicPartition, int]


class Snapshot:
    """A missing topic has no partitions. Only committed records are read, one read at a time."""

    def __init__(
        self, consumer: RunConsumer, starts: Offsets, committed: Offsets, ends: Offsets
    ) -> None:
        self._consumer, self.starts, self.committed, self.ends = consumer, starts, committed, ends

    async def runs(self, starts: Offsets) -> AsyncIterator[Run]:
        """From these offsets to the end, each partition in its order."""
        consumer, ends = self._consumer, self.ends
        left = {partition for partition, start in starts.items() if start < ends[partition]}
        consumer.pause(*ends)
        consumer.resume(*left)
        for partition in left:
            consumer.seek(partition, starts[partition])
        while left:
            fetched = await consumer.getmany(*left, timeout_ms=2000, max_records=1)
            for partition, [run] in fetched.items():
                yield _before(run, ends[partition])
            if not fetched:
                # A fetch from a broker that is gone is tried for ever. This gives up.
                await consumer.end_offsets(left)
            for partition in fetched or list(left):
                if await consumer.position(partition) >= ends[partition]:
                    left.remove(partition)
                    consumer.pause(partition)

    async def records(
        self, since: int | None = None, last: int | None = None
    ) -> AsyncIterator[Record]:
        """From a time on. With `last`, each partition gives at most its share of so many."""
        starts, ends = await self.offsets_at(since), self.ends
        if last:
            starts = {it: max(start, ends[it] - last // len(ends)) for it, start in starts.items()}
        async for run in self.runs(starts):
            for record in run.records:
                yield record

    async def first(self, partition: TopicPartition, offset: int) -> Record | None:
        """The record at an offset or, if there is none, the next."""
        async for run in self.runs({partition: max(offset, self.starts[partition])}):
            for record in run.records:
                return record
        return None

    async def offsets_at(self, milliseconds: int | None) -> Offsets:
        """Where each partition's first record of that time or later is."""
        if milliseconds is None:
            return self.starts
        # The embedded broker cannot search by time, and finds nothing even after 1970.
        find = self._search if await self._search(0) else self._scan
        return {**self.ends, **await find(milliseconds)}

    async def _search(self, milliseconds: int) -> Offsets:
        found = await self._consumer.offsets_for_times(dict.fromkeys(self.ends, milliseconds))
        return {partition: at.offset for partition, at in found.items() if at}

    async def _scan(self, milliseconds: int) -> Offsets:
        found: dict[TopicPartition, int] = {}
        async for run in self.runs(self.starts):
            for record in run.records:
                if (record.timestamp or 0) >= milliseconds:
                    found.setdefault(run.partition, record.offset)
        return found


@asynccontextmanager
async def open_snapshot(
    settings: Settings, topic: str, group: str | None = None
) -> AsyncIterator[Snapshot]:
    """The group is asked for its offsets, and is never joined or moved."""
    partitions = [TopicPartition(topic, it) for it in await find_partitions(settings, topic)]
    async with open_consumer(settings, topic, group_id=group) as consumer:
        consumer.assign(partitions)
        consumer.pause(*partitions)
        starts = await consumer.beginning_offsets(partitions)
        # Before the ends, which a running group would otherwise have passed.
        committed = await _committed(consumer, partitions) if group else {}
        yield Snapshot(consumer, starts, committed, await consumer.end_offsets(partitions))


async def _committed(consumer: RunConsumer, partitions: list[TopicPartition]) -> Offsets:
    async with asyncio.timeout(PATIENCE_SECONDS):
        found = {partition: await consumer.committed(partition) for partition in partitions}
    return {partition: offset for partition, offset in found.items() if offset is not None}


def _before(run: Run, end: int) -> Run:
    if run.end <= end:
        return run
    count = int(run.records.offsets.searchsorted(end))
    return run.split(count)[0] if count < run.size else run
