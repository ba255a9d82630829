"""The partitions that the group has given to a pipeline, until it takes them back.

All that is fetched, sent or answered belongs to one tenure, so none of it leaks into the next.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

from aiokafka import AIOKafkaConsumer, TopicPartition

from streamjury.intake.readings import Unavailable
from streamjury.settings import Pipeline, Settings
from streamjury.stream.client.closing import CLOSE_SECONDS
from streamjury.stream.client.group import last_commits, rejoin
from streamjury.stream.client.setbacks import explain, passes
from streamjury.stream.delivery.hand import Hand
from streamjury.stream.delivery.lease import Lease
from streamjury.stream.delivery.ledger import Ledger
from streamjury.stream.delivery.outbox import Outbox
from streamjury.stream.delivery.transactions import Transactions
from streamjury.stream.waiting import first_of
from streamjury.stream.wire.batch import Batch

log = logging.getLogger(__name__)

SETBACK_SECONDS = 1.0


class Tenure:
    def __init__(
        self,
        settings: Settings,
        pipeline: Pipeline,
        consumer: AIOKafkaConsumer,
        partitions: set[TopicPartition],
    ) -> None:
        self._settings, self._pipeline, self._consumer = settings, pipeline, consumer
        self.partitions, self.hand = partitions, Hand(pipeline.kind)
        self._posting, self._keeping = asyncio.Lock(), asyncio.Lock()
        self.outbox: Outbox | Transactions
        if (pipeline.delivery or settings.delivery) == "exactly-once":
            self.outbox = Transactions(settings, pipeline, partitions)
            self.ledger = Ledger(self.outbox.commit, self._posting)
        else:
            lease = Lease(pipeline.name, consumer.commit, settings.session_seconds)
            self.ledger = Ledger(lease.commit, asyncio.Lock())
            self.outbox = Outbox(settings, pipeline, lease.permit(self.ledger))
        self.ending, self.set_back = asyncio.Event(), asyncio.Event()
        self._begun, self._over = False, asyncio.Event()
        self._end: asyncio.Task[bool] | None = None

    @property
    def working(self) -> bool:
        return self._begun and not (self.ending.is_set() or self.hand.dropped)

    async def keep(self, limits: dict[str, int]) -> None:
        """Take up the partitions, and commit beside the batches until the tenure is over."""
        if not self._over.is_set():
            async with self._keeping:
                await first_of(self._keep(limits), self._over.wait())

    @asynccontextmanager
    async def holding(self, batch: Batch) -> AsyncIterator[None]:
        """A fault in the block gives up this batch and all later ones."""
        async with self.hand.holding():
            try:
                with self._setbacks():
                    yield
            except Exception as error:
                await self.hand.reach(batch)
                self.hand.drop()
                if not isinstance(error, Unavailable):
                    raise

    @asynccontextmanager
    async def turn(self, batch: Batch) -> AsyncIterator[None]:
        """After every earlier batch, and never in the middle of a transaction's commit."""
        await self.hand.reach(batch)
        async with self._posting:
            yield

    def acknowledge(self, batch: Batch, seconds_to_label: float) -> None:
        """The batch is delivered, so the next commit passes it."""
        self.ledger.acknowledge(batch)
        self.hand.pass_on(seconds_to_label)

    async def end(self) -> bool:
        """Hand out no more, finish the batches in hand and commit. False if time ran out."""
        self.ending.set()
        self._end = self._end or asyncio.create_task(self._settle())
        return await asyncio.shield(self._end)

    async def _keep(self, limits: dict[str, int]) -> None:
        with self._setbacks():
            await self._begin(limits)
            ends = self._consumer.last_stable_offset
            committing = self.ledger.keep_committing(ends, isinstance(self.outbox, Transactions))
            await first_of(committing, self.set_back.wait())
        self._consumer.pause(*self.partitions)
        await asyncio.sleep(SETBACK_SECONDS)
        if not self.ending.is_set():
            rejoin(self._consumer)

    async def _begin(self, limits: dict[str, int]) -> None:
        # The last owner is fenced first, or it might commit after its offsets were read.
        await self.outbox.start(limits)
        self.ledger.open(await last_commits(self._consumer, self._pipeline.input, self.partitions))
        await self.ledger.commit()
        for partition, offset in self.ledger.answered.items():
            self._consumer.seek(partition, offset)
        self._consumer.resume(*self.partitions)
        self._begun = True
        numbers = sorted(partition.partition for partition in self.partitions)
        log.info(
            "%s: reading %s, partitions %s", self._pipeline.name, self._pipeline.input, numbers
        )

    async def _settle(self) -> bool:
        clock = asyncio.get_running_loop().time
        deadline, finished = clock() + self._settings.drain_seconds, False
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                await self.hand.emptied()
                finished = True
        self.hand.drop()
        self.ledger.leaving = True
        try:
            async with asyncio.timeout_at(max(deadline, clock() + CLOSE_SECONDS)):
                with self._setbacks():
                    await self.ledger.commit()
        except TimeoutError:
            finished = False
        finally:
            self._over.set()
            # An outbox that is still starting would connect again behind its own stop.
            async with self._keeping:
                await self.outbox.stop()
        return finished

    @contextmanager
    def _setbacks(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not passes(error):
                raise
            if not self.set_back.is_set():
                why = explain(error)
                log.warning("%s: going back to the last commit: %s.", self._pipeline.name, why)
            self.set_back.set()
            self.hand.drop()
