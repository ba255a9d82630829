"""Exactly once: outcomes and the offsets that they answer go into one Kafka transaction.

Each input partition has a producer of its own, named after it. Starting that producer fences the
partition's last owner, and settles the transaction that it left open.
"""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from aiokafka import OffsetAndMetadata, TopicPartition
from aiokafka.protocol.metadata import MetadataRequest

from streamjury.errors import SettingsError
from streamjury.outcomes import Labelled
from streamjury.settings import Pipeline, Settings
from streamjury.stream.client.closing import close
from streamjury.stream.client.producer import Producer
from streamjury.stream.client.setbacks import Setback
from streamjury.stream.delivery.mail import Mail, Tally, sort_mail
from streamjury.stream.waiting import all_of
from streamjury.stream.wire.batch import Batch

START_SECONDS = 30


class Transactions:
    """An outbox whose mail counts only once it is committed. Its calls must not overlap."""

    def __init__(
        self, settings: Settings, pipeline: Pipeline, partitions: Iterable[TopicPartition]
    ) -> None:
        self._pipeline = pipeline
        self._producers = {
            it: Producer(settings, f"{pipeline.group}-{it.topic}-{it.partition}")
            for it in partitions
        }
        self._open: set[Producer] = set()
        self._after_commit: list[Callable[[], None]] = []
        self._fault: Exception | None = None

    async def start(self, limits: dict[str, int]) -> None:
        self._limits = limits
        try:
            async with asyncio.timeout(START_SECONDS):
                await all_of(map(self._start, self._producers.values()))
        except TimeoutError:
            raise Setback(
                f"Kafka has not let transactions start in {START_SECONDS} s. With fewer than three "
                "brokers, lower transaction.state.log.replication.factor and its min.isr"
            ) from None

    async def stop(self) -> None:
        # Readers of the output wait for an open transaction, until the next owner aborts it.
        aborting, self._open = self._open, set()
        await all_of(close(producer.abort_transaction) for producer in aborting)
        await all_of(producer.discard() for producer in self._producers.values())

    async def deliver(self, batch: Batch, labelled: Labelled) -> Tally:
        mail = sort_mail(self._pipeline, batch, labelled, self._limits)
        partitions = {run.partition for run in batch.runs}
        with self._all_or_nothing():
            await all_of(self._post(it, mail, shared=len(partitions) > 1) for it in partitions)
        return mail.tally

    def once_readable(self, then: Callable[[], None]) -> None:
        """At the next commit, and so never for mail that is aborted."""
        self._after_commit.append(then)

    async def commit(self, offsets: Mapping[TopicPartition, OffsetAndMetadata]) -> None:
        with self._all_or_nothing():
            await all_of(map(self._commit, offsets, offsets.values()))
        for then in self._after_commit:
            then()
        self._after_commit.clear()

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        """aiokafka would commit a transaction in which a send failed, or was cancelled."""
        if self._fault:
            raise self._fault
        self._fault = Setback("a transaction was cut short")
        try:
            yield
        except Exception as error:
            self._fault = error
            raise
        self._fault = None

    async def _start(self, producer: Producer) -> None:
        await producer.open(self._limits)
        cluster = await producer.client.send(producer.client.get_random_node(), MetadataRequest([]))
        if (cluster.cluster_id or "").startswith("mockCluster"):
            raise SettingsError(
                "The embedded broker has no real transactions, so it cannot deliver exactly once. "
                'Use Apache Kafka, or set delivery = "at-least-once".'
            )

    async def _begun(self, partition: TopicPartition) -> Producer:
        producer = self._producers[partition]
        if producer not in self._open:
            await producer.begin_transaction()
            self._open.add(producer)
        return producer

    async def _post(self, partition: TopicPartition, mail: Mail, shared: bool) -> None:
        own = {
            topic: letters.answering(partition.partition) if shared else letters
            for topic, letters in mail.letters.items()
        }
        await (await self._begun(partition)).post(own, self._limits)

    async def _commit(self, partition: TopicPartition, offset: OffsetAndMetadata) -> None:
        producer = await self._begun(partition)
        await producer.send_offsets_to_transaction({partition: offset}, self._pipeline.group)
        await producer.commit_transaction()
        self._open.discard(producer)
