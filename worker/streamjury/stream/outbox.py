"""Delivery: write a batch's outcomes, and return only when the broker has acknowledged them all."""

import asyncio
import logging
from itertools import zip_longest

from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError, MessageSizeTooLargeError, RecordListTooLargeError
from aiokafka.producer.message_accumulator import BatchBuilder

from streamjury.labelling import Labelled
from streamjury.settings import Pipeline, Settings
from streamjury.stream.batch import Batch
from streamjury.stream.connection import BrokerError, client_options, describe
from streamjury.stream.mail import Mail, sort_mail
from streamjury.stream.packing import Letters

log = logging.getLogger(__name__)

SMALLEST_LIMIT = 512
# aiokafka's sequence numbers turn negative at 2**31, where Kafka's start again from 0.
LETTERS_FOR_A_PRODUCER = 2**30


class Outbox:
    def __init__(self, settings: Settings, pipeline: Pipeline) -> None:
        self._settings, self._pipeline = settings, pipeline

    async def start(self, limits: dict[str, int]) -> None:
        """`limits` gives the largest batch, in bytes, that each topic is thought to take."""
        self._limits, self._sent = limits, 0
        self._producer = AIOKafkaProducer(**client_options(self._settings), enable_idempotence=True)
        await self._producer.start()
        for topic in self._limits:
            await self._producer.partitions_for(topic)

    async def stop(self) -> None:
        await self._producer.stop()

    async def deliver(self, batch: Batch, labelled: Labelled) -> Mail:
        pipeline = self._pipeline
        if self._sent > LETTERS_FOR_A_PRODUCER:
            await self._renew()
        while True:
            mail = sort_mail(pipeline, batch, labelled, self._limits)
            for topic, letters in mail.letters.items():
                if not await self._send(topic, letters):
                    break
            else:
                return mail
            # A refused batch leaves a gap in the producer's sequence numbers.
            await self._renew()

    async def _send(self, topic: str, letters: Letters) -> bool:
        """False when the topic's limit turned out lower, so that the mail must be sorted again."""
        if not letters:
            return True
        self._sent += len(letters)
        piles = letters.pack(len(await self._producer.partitions_for(topic)), self._limits[topic])
        # One batch for each partition at a time, so that none overtakes one that is refused.
        for wave in zip_longest(*piles.values()):
            batches = {number: batch for number, batch in zip(piles, wave, strict=True) if batch}
            if not await self._send_wave(topic, batches):
                return False
        return True

    async def _send_wave(self, topic: str, batches: dict[int, BatchBuilder]) -> bool:
        receipts = [
            await self._producer.send_batch(batch, topic, partition=partition)
            for partition, batch in batches.items()
        ]
        answers = await asyncio.gather(*receipts, return_exceptions=True)
        for batch, answer in zip(batches.values(), answers, strict=True):
            too_large = isinstance(answer, MessageSizeTooLargeError | RecordListTooLargeError)
            if too_large and batch.size() // 2 >= SMALLEST_LIMIT:
                self._limits[topic] = batch.size() // 2
                log.warning(
                    "%s refused %d bytes, so batches are now half that", topic, batch.size()
                )
                return False
            if isinstance(answer, KafkaError):
                raise BrokerError(
                    f"The topic {topic} refused a batch: {describe(answer)}. Its input was not "
                    "committed. Check the topic's settings and permissions, and start again."
                ) from answer
            if isinstance(answer, BaseException):
                raise answer
        return True

    async def _renew(self) -> None:
        await self.stop()
        await self.start(self._limits)
