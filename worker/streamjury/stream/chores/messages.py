"""Writing to a topic and reading one, for the commands and the demo."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError, MessageSizeTooLargeError
from aiokafka.structs import RecordMetadata

from streamjury.settings import Settings
from streamjury.stream.client.broker_errors import BrokerError, refusal
from streamjury.stream.client.closing import close, dismantle
from streamjury.stream.client.connection import client_options, plain_errors
from streamjury.stream.client.consumers import open_consumer
from streamjury.stream.client.topics import find_partitions, prepare_topic, wait_for_topic
from streamjury.stream.wire.records import Record

log = logging.getLogger(__name__)

UNACKNOWLEDGED = 10_000
PATIENCE_SECONDS = 60


class Message(NamedTuple):
    name: str  # to blame it by
    value: bytes
    key: bytes | None = None


@asynccontextmanager
async def open_producer(settings: Settings, **options: Any) -> AsyncIterator[AIOKafkaProducer]:
    # The broker has the last word on size.
    producer = AIOKafkaProducer(
        **client_options(settings), enable_idempotence=True, max_request_size=2**31 - 1, **options
    )
    async with plain_errors(settings, "send"):
        try:
            await _start(producer)
            yield producer
        finally:
            parts = producer._sender, producer._message_accumulator
            await close(lambda: dismantle(producer.stop, producer.client, *parts))


async def _start(producer: AIOKafkaProducer) -> None:
    try:
        await asyncio.wait_for(producer.start(), PATIENCE_SECONDS)
    except TimeoutError:
        raise BrokerError(
            f"Kafka gave the producer no id in {PATIENCE_SECONDS} s. Check that "
            "transaction.state.log.replication.factor is no more than the number of brokers."
        ) from None


async def send(settings: Settings, topic: str, messages: Iterable[Message]) -> int:
    """Gives how many were sent, once the broker has acknowledged them all."""
    is_ours = any(topic in pipeline.topics for pipeline in settings.pipelines.values())
    if not (is_ours or await find_partitions(settings, topic)):
        log.warning("There is no topic %s yet, and no pipeline names it. Creating it.", topic)
    await prepare_topic(settings, topic)
    receipts: deque[tuple[str, asyncio.Future]] = deque()
    count = 0
    async with open_producer(settings) as producer:
        try:
            for name, value, key in messages:
                receipts.append((name, await producer.send(topic, value, key)))
                count += 1
                while receipts and (receipts[0][1].done() or len(receipts) > UNACKNOWLEDGED):
                    await confirm(topic, *receipts.popleft())
            while receipts:
                await confirm(topic, *receipts.popleft())
        finally:
            discard(receipt for _, receipt in receipts)
    return count


async def confirm(topic: str, name: str, receipt: asyncio.Future) -> RecordMetadata:
    try:
        return await asyncio.wait_for(receipt, PATIENCE_SECONDS)
    except MessageSizeTooLargeError:
        raise BrokerError(
            f"{name} is too large for {topic}. Raise the topic's max.message.bytes, "
            "or send an envelope that refers to the file."
        ) from None
    except KafkaError as error:
        raise refusal(f"{topic} refused {name}", error) from None


def discard(receipts: Iterable[asyncio.Future]) -> None:
    """After a first fault the others say nothing new."""
    for receipt in receipts:
        if not (receipt.cancel() or receipt.cancelled()):
            receipt.exception()


async def follow(
    settings: Settings, topic: str, *, from_beginning: bool
) -> AsyncGenerator[list[Record], None]:
    """A topic's committed records as they arrive. It joins no group, and so disturbs none."""
    is_new = await wait_for_topic(settings, topic)
    async with open_consumer(settings, topic, from_beginning=from_beginning or is_new) as consumer:
        consumer.subscribe([topic])
        while True:
            for runs in (await consumer.getmany(timeout_ms=1000, max_records=1)).values():
                yield list(runs[0].records)
