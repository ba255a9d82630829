"""A pipeline's place in its consumer group. It hands out one batch at a time, and commits it."""

import asyncio
import logging
from collections import deque
from contextlib import suppress

from aiokafka import ConsumerRebalanceListener, TopicPartition
from aiokafka.errors import CommitFailedError

from streamjury.observe.metrics import Meter
from streamjury.settings import Pipeline, Settings
from streamjury.stream.batch import Batch, Run
from streamjury.stream.connection import client_options
from streamjury.stream.fetching import RunConsumer
from streamjury.stream.pace import Pace

log = logging.getLogger(__name__)

RUNS_AT_ONCE = 16


class Inbox(ConsumerRebalanceListener):
    def __init__(self, settings: Settings, pipeline: Pipeline, meter: Meter) -> None:
        self._settings, self._pipeline, self._meter = settings, pipeline, meter
        self._pace = Pace(pipeline.kind)
        self._waiting: deque[Run] = deque()
        self._in_hand: list[Run] = []
        self._answered: dict[TopicPartition, int] = {}
        self._committing = asyncio.Lock()
        self._idle = asyncio.Event()
        self._idle.set()
        self._closing = False
        self.joined = False

    async def start(self) -> None:
        session_ms = int(self._settings.session_seconds * 1000)
        rebalance_ms = int(self._settings.drain_seconds * 1000) + session_ms
        self.consumer = RunConsumer(
            **client_options(self._settings),
            group_id=self._pipeline.group,
            auto_offset_reset="earliest",
            session_timeout_ms=session_ms,
            heartbeat_interval_ms=session_ms // 10,
            rebalance_timeout_ms=rebalance_ms,
            request_timeout_ms=rebalance_ms + 5000,
            # A slow batch keeps its place in the group. A stuck one is for /healthz to report.
            max_poll_interval_ms=2**31 - 1,
        )
        await self.consumer.start()
        self.consumer.subscribe([self._pipeline.input], listener=self)

    async def stop(self) -> None:
        await self.consumer.stop()

    async def take(self) -> Batch | None:
        """The next batch, or None once the inbox is closing."""
        while not (self._closing or self._waiting):
            fetched = await self.consumer.getmany(timeout_ms=5000, max_records=RUNS_AT_ONCE)
            self._waiting.extend(run for runs in fetched.values() for run in runs)
        if self._closing:
            return None
        self._in_hand = self._pace.take(self._waiting)
        self._idle.clear()
        return Batch.of(self._in_hand)

    def acknowledge(self, seconds_to_label: float) -> None:
        """The batch in hand is delivered, so the next commit may pass it."""
        self._answered |= {run.partition: run.end for run in self._in_hand}
        self._pace.labelled(seconds_to_label)
        self.release()

    def release(self) -> None:
        """Let go of the batch in hand. Unless it was acknowledged, it will be read again."""
        self._in_hand = []
        self._idle.set()

    async def commit(self) -> None:
        async with self._committing:
            offsets, self._answered = self._answered, {}
            try:
                if offsets:
                    await self.consumer.commit(offsets)
            except CommitFailedError:
                log.warning("%s: the group moved on, so some verdicts repeat", self._pipeline.name)

    async def position(self, partition: TopicPartition) -> int:
        """The first offset that is not yet answered."""
        for run in (*self._in_hand, *self._waiting):
            if run.partition == partition:
                return run.start
        return await self.consumer.position(partition)

    async def drain(self) -> bool:
        """Hand out no more, finish the batch in hand and commit. False if time ran out."""
        self._closing = True
        return await self._settle()

    async def on_partitions_revoked(self, revoked: set[TopicPartition]) -> None:
        self.joined = False
        self._waiting.clear()
        await self._settle()
        # What is still unanswered belongs to the next owner, and is not ours to commit.
        self._in_hand, self._answered = [], {}

    async def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        self.joined = True
        self._meter.rebalance()
        numbers = sorted(partition.partition for partition in assigned)
        log.info(
            "%s: reading %s, partitions %s", self._pipeline.name, self._pipeline.input, numbers
        )

    async def _settle(self) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._settings.drain_seconds):
                await self._idle.wait()
                await self.commit()
                return True
        return False
