"""Ask the broker how far behind a pipeline is. Lag, readiness and health follow from that."""

import asyncio
import logging
from contextlib import suppress
from time import time

from aiokafka import TopicPartition
from aiokafka.errors import IllegalStateError, KafkaError

from streamjury.observe.health import Health
from streamjury.observe.metrics import Meter
from streamjury.settings import Settings
from streamjury.stream.client.access import check_access
from streamjury.stream.client.broker_errors import Unreachable
from streamjury.stream.delivery.hand import Hand
from streamjury.stream.delivery.inbox import Inbox

log = logging.getLogger(__name__)

EVERY_SECONDS = 2.0
PATIENCE_SECONDS = 5.0
WARN_AFTER_SECONDS = 60.0


async def watch(settings: Settings, name: str, inbox: Inbox, meter: Meter, health: Health) -> None:
    reachable, warn_after, lag = True, WARN_AFTER_SECONDS, Lag(inbox)
    while True:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                messages, seconds = await lag.measure()
        except IllegalStateError:
            pass  # The group took a partition away meanwhile.
        except (TimeoutError, KafkaError):
            if reachable:
                log.warning("%s: Kafka does not answer. Trying until it does.", name)
            health.ready = reachable = False
            with suppress(Unreachable):
                await check_access(settings)
        else:
            if not reachable:
                log.info("%s: Kafka answers again", name)
            health.ready, reachable = inbox.tenure is not None, True
            meter.lag(messages, seconds)
            if health.ready and not any(messages.values()):
                health.progress()
        waited = health.seconds_since_progress
        if waited < WARN_AFTER_SECONDS:
            warn_after = WARN_AFTER_SECONDS
        elif waited > warn_after:
            log.warning("%s: no progress for %d s. Use --log-level debug to see why.", name, waited)
            warn_after = 2 * waited
        await asyncio.sleep(EVERY_SECONDS if health.ready else 0.2)


class Lag:
    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox
        self._started = time()
        self._caught_up: dict[TopicPartition, float] = {}

    async def measure(self) -> tuple[dict[int, int], dict[int, float]]:
        """For each partition, the offsets that are not yet answered and the age of the oldest."""
        consumer, asked = self._inbox.consumer, time()
        messages: dict[int, int] = {}
        seconds: dict[int, float] = {}
        ends = await consumer.end_offsets(consumer.assignment())
        if tenure := self._inbox.tenure:
            for partition in ends.keys() & tenure.partitions:
                run = tenure.hand.oldest(partition)
                position = run.start if run else await consumer.position(partition)
                messages[partition.partition] = max(0, ends[partition] - position)
                if position < ends[partition]:
                    seconds[partition.partition] = max(
                        0, time() - self._sent(tenure.hand, partition)
                    )
                else:
                    self._caught_up[partition] = asked
        return messages, seconds

    def _sent(self, hand: Hand, partition: TopicPartition) -> float:
        """A message not yet fetched is no older than the one before, or than the last idle look."""
        if (run := hand.oldest(partition)) and (run.timestamp or 0) > 0:
            return (run.timestamp or 0) / 1000
        before = (hand.stamps.get(partition) or 0) / 1000
        return max(before, self._caught_up.get(partition, 0)) or self._started
