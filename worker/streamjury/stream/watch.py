"""Ask the broker how far behind a pipeline is. Lag, readiness and health follow from that."""

import asyncio
import logging

from aiokafka.errors import IllegalStateError, KafkaError

from streamjury.observe.health import Health
from streamjury.observe.metrics import Meter
from streamjury.stream.inbox import Inbox

log = logging.getLogger(__name__)

EVERY_SECONDS = 2.0
PATIENCE_SECONDS = 5.0
WARN_AFTER_SECONDS = 60.0


async def watch(name: str, inbox: Inbox, meter: Meter, health: Health) -> None:
    reachable, warn_after = True, WARN_AFTER_SECONDS
    while True:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                lag = await _lag(inbox)
        except IllegalStateError:
            pass  # The group took a partition away meanwhile.
        except (TimeoutError, KafkaError):
            if reachable:
                log.warning("%s: Kafka does not answer. Trying until it does.", name)
            health.ready = reachable = False
        else:
            if not reachable:
                log.info("%s: Kafka answers again", name)
            health.ready, reachable = inbox.joined, True
            meter.lag(lag, {})
            if inbox.joined and not any(lag.values()):
                health.progress()
        waited = health.seconds_since_progress
        if waited < WARN_AFTER_SECONDS:
            warn_after = WARN_AFTER_SECONDS
        elif waited > warn_after:
            log.warning("%s: no progress for %d s. Use --log-level debug to see why.", name, waited)
            warn_after *= 2
        await asyncio.sleep(EVERY_SECONDS if inbox.joined else 0.1)


async def _lag(inbox: Inbox) -> dict[int, int]:
    ends = await inbox.consumer.end_offsets(inbox.consumer.assignment())
    return {
        partition.partition: max(0, end - await inbox.position(partition))
        for partition, end in ends.items()
    }
