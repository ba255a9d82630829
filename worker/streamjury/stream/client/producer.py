"""An idempotent producer of whole batches.

This leans on private parts of aiokafka's producer. tests/stream/test_clients.py pins them.
"""

from collections.abc import Iterable, Mapping
from itertools import zip_longest

from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError, MessageSizeTooLargeError, RecordListTooLargeError

from streamjury.settings import Settings
from streamjury.stream.client.broker_errors import BrokerError, describe
from streamjury.stream.client.closing import close, dismantle
from streamjury.stream.client.connection import client_options
from streamjury.stream.client.permit import Withheld
from streamjury.stream.client.setbacks import Setback, passes
from streamjury.stream.waiting import all_of
from streamjury.stream.wire.packing import Letters, Parcel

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
        except Withheld as withheld:
            raise withheld.args[0] from None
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
