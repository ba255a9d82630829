"""A pipeline's place in its consumer group. It hands out batches, each with its tenure."""

import asyncio

from aiokafka import ConsumerRebalanceListener, TopicPartition
from aiokafka.errors import InvalidRequestError, KafkaError

from streamjury.observe.metrics import Meter
from streamjury.settings import Pipeline, Settings
from streamjury.stream.client.connection import client_options
from streamjury.stream.client.consumers import membership
from streamjury.stream.client.fetching import RunConsumer
from streamjury.stream.delivery.tenure import Tenure
from streamjury.stream.waiting import FIRST_PAUSE
from streamjury.stream.wire.batch import Batch, Run

RUNS_AT_ONCE = 16


class Inbox(ConsumerRebalanceListener):
    def __init__(self, settings: Settings, pipeline: Pipeline, meter: Meter) -> None:
        self._settings, self._pipeline, self._meter = settings, pipeline, meter
        self._tenure: Tenure | None = None
        self._granted: asyncio.Queue[Tenure] = asyncio.Queue()
        self._taking = asyncio.Lock()
        self._closing = False

    @property
    def tenure(self) -> Tenure | None:
        """None while the pipeline is between two places in the group."""
        return self._tenure if self._tenure and self._tenure.working else None

    @property
    def set_back(self) -> bool:
        return self._tenure is not None and self._tenure.set_back.is_set()

    async def start(self, limits: dict[str, int]) -> None:
        """`limits` gives the largest batch, in bytes, that each written topic takes."""
        self._limits = limits
        rebalance_ms = int((self._settings.drain_seconds + self._settings.session_seconds) * 1000)
        self.consumer = RunConsumer(
            **client_options(self._settings),
            **membership(self._settings, self._pipeline.group),
            auto_offset_reset="earliest",
            rebalance_timeout_ms=rebalance_ms,
            request_timeout_ms=rebalance_ms + 5000,
            # A slow batch keeps its place in the group. A stuck one is for /healthz to report.
            max_poll_interval_ms=2**31 - 1,
        )
        await self.consumer.start()
        self.consumer.subscribe([self._pipeline.input], listener=self)

    async def stop(self) -> None:
        await self.consumer.stop()

    async def take(self) -> tuple[Tenure, Batch] | None:
        """The next batch, or None once the inbox is closing."""
        async with self._taking:
            while not self._closing:
                if (tenure := self.tenure) and (waiting := tenure.hand.waiting):
                    return tenure, tenure.hand.take(tenure.ledger.suspects.most(waiting[0]))
                fetched = await self._fetch()
                if tenure := self.tenure:
                    tenure.hand.waiting.extend(run for runs in fetched.values() for run in runs)
        return None

    async def keep_committing(self) -> None:
        # aiokafka sends no heartbeat while its listener runs, and swallows the listener's errors.
        while True:
            tenure = await self._granted.get()
            await tenure.keep(self._limits)

    async def drain(self) -> bool:
        """Hand out no more, finish the batches in hand and commit. False if time ran out."""
        self._closing = True
        return self._tenure is None or await self._tenure.end()

    async def on_partitions_revoked(self, revoked: set[TopicPartition]) -> None:
        if self._tenure:
            await self._tenure.end()
            self._tenure = None

    async def on_partitions_assigned(self, assigned: set[TopicPartition]) -> None:
        self._meter.rebalance()
        self.consumer.pause(*assigned)
        if not self._closing:
            self._tenure = Tenure(self._settings, self._pipeline, self.consumer, assigned)
            self._granted.put_nowait(self._tenure)

    async def _fetch(self) -> dict[TopicPartition, list[Run]]:
        try:
            return await self.consumer.getmany(timeout_ms=5000, max_records=RUNS_AT_ONCE)
        except KafkaError as error:
            # The embedded broker refuses a member that asks for its share after the leader has.
            if error.args != (repr(InvalidRequestError()),):
                raise
            await asyncio.sleep(FIRST_PAUSE)
            return {}
