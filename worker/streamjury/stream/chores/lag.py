"""How far a pipeline's group is behind its input, as the brokers know it."""

import logging
from time import time
from typing import NamedTuple

from streamjury.settings import Pipeline, Settings
from streamjury.stream.chores.snapshot import open_snapshot

log = logging.getLogger(__name__)


class Lag(NamedTuple):
    """`seconds` is the age of the first message that is not answered."""

    pipeline: str
    topic: str
    partition: int
    committed: int | None
    end: int
    messages: int
    seconds: float


async def measure_lag(settings: Settings, pipeline: Pipeline) -> list[Lag]:
    lags = []
    async with open_snapshot(settings, pipeline.input, pipeline.group) as topic:
        now = time()
        for partition, end in sorted(topic.ends.items()):
            committed = topic.committed.get(partition)
            messages, seconds = 0, 0.0
            # What lies past the committed offset may be no more than a transaction's marker.
            if first := await topic.first(partition, committed or 0):
                messages, seconds = end - first.offset, _age(first.timestamp, now)
            place = pipeline.name, partition.topic, partition.partition
            lags.append(Lag(*place, committed, end, messages, seconds))
    if not lags:
        log.warning("There is no topic %s yet", pipeline.input)
    return lags


def _age(milliseconds: int | None, now: float) -> float:
    if milliseconds is None or milliseconds < 0:
        return 0.0
    return round(max(0.0, now - milliseconds / 1000), 1)
