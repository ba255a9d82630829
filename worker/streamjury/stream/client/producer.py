"""An idempotent producer of whole batches.

This leans on private parts of aiokafka's producer. test_clients.py and test_late_writes.py, in
tests/stream, pin them.
"""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from itertools import zip_longest
from typing import Any, TypeAlias

from aiokafka import AIOKafkaProducer
from aiokafka.errors import (
    KafkaError,
    MessageSizeTooLargeError,
    NodeNotReadyError,
    RecordListTooLargeError,
)
from aiokafka.protocol.produce import ProduceRequest

from streamjury.settings import Settings
from streamjury.stream.client.broker_errors import BrokerError, describe
from streamjury.stream.client.closing import close, dismantle
from streamjury.stream.client.connection import client_options
from streamjury.stream.client.setbacks import Setback, passes
from streamjury.stream.waiting import all_of
from streamjury.stream.wire.packing import Letters, Parcel

Permit: TypeAlias = Callable[[], Awaitable[None]]

SMALLEST_LIMIT = 512


class TooLarge(Setback):
    """The mail has to be sorted again, for a lower limit."""


class Producer(AIOKafkaProducer):
    def __init__(self, settings: Settings, transactional_id: str | None = None) -> None:
        super().__init__(
            **client_options(settings), enable_idempotence=True, transactional_id=transactional_id
        )
        self._transactional = transactional_id is not None
        # aiokafka's sequence numbers turn negative at 2**31, where Kafka's start again from 0.
        signed = self._txn_manager.sequence_number
        self._txn_manager.sequence_number = lambda partition: signed(partition) % 2**31

    async def open(self, topics: Iterable[str]) -> None:
        await self.start()
        await all_of(map(self.partitions_for, topics))

    def require(self, permit: Permit) -> None:
        """Await `permit` just before each write, and each retry. Its fault fails the write."""
        send = self.client.send

        async def send_if_permitted(node: int, request: Any, **options: Any) -> Any:
            if isinstance(request, ProduceRequest):
                # Connecting can take longer than a permit is good for.
                if not await self.client.ready(node):
                    raise NodeNotReadyError(node)
                await permit()
            return await send(node, request, **options)

        self.client.send = send_if_permitted

    async def post(self, mail: Mapping[str, Letters], limits: dict[str, int]) -> None:
        """Returns when the broker has acknowledged every letter. A fault spoils the producer.

        A topic whose limit turns out lower has it halved in `limits`.
        """
        for topic, letters in mail.items():
            if not letters:
                continue
            count = len(await self.partitions_for(topic))
            piles = letters.pack(count, limits[topic], transactional=self._transactional)
            # One batch for each partition at a time, so that none overtakes one that is refused.
            for wave in zip_longest(*piles.values()):
                batches = zip(piles, wave, strict=True)
                await all_of(self._post(it, topic, number, limits) for number, it in batches if it)

    async def discard(self) -> None:
        """Stop at once. `stop` would go on sending what was given up, for as long as it takes."""
        self._closed = True
        await close(lambda: dismantle(self._sender.close, self.client, self._sender))

    async def _post(
        self, batch: Parcel, topic: str, partition: int, limits: dict[str, int]
    ) -> None:
        try:
            await (await self.send_batch(batch, topic, partition=partition))
        except KafkaError as error:
            if passes(error):
                raise
            too_large = isinstance(error, MessageSizeTooLargeError | RecordListTooLargeError)
            if too_large and batch.size() // 2 >= SMALLEST_LIMIT:
                limits[topic] = min(limits[topic], batch.size() // 2)
                raise TooLarge(
                    f"{topic} refused {batch.size():,} bytes, so batches are now half that"
                ) from error
            raise BrokerError(
                f"The topic {topic} refused a batch: {describe(error)}. Its input was not "
                "committed. Check the topic's settings and permissions, and start again."
            ) from error
