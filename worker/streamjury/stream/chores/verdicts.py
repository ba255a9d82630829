"""A pipeline's verdicts, read back from a topic."""

import heapq
from collections.abc import AsyncIterator, Container
from contextlib import suppress
from typing import NamedTuple

import orjson

from streamjury.settings import Pipeline, Settings
from streamjury.stream.chores.snapshot import open_snapshot
from streamjury.stream.framing import open_decoder

MOST_DOUBTED = 100_000


class Written(NamedTuple):
    """`timestamp`, `partition` and `offset` are those of its message."""

    timestamp: int
    partition: int
    offset: int
    id: str
    label: str
    confidence: float
    model: str
    uncertain: bool


async def newest_doubted(
    settings: Settings, pipeline: Pipeline, since: int | None, below: float
) -> list[Written]:
    """Verdicts that are uncertain or have a confidence under `below`, the newest first."""
    newest: list[Written] = []
    # The review topic is the shorter read, but has only what is marked.
    topic = pipeline.output if below else pipeline.review or pipeline.output
    async for verdict in _verdicts(settings, pipeline, topic, since=since):
        if verdict.uncertain or verdict.confidence < below:
            add = heapq.heappush if len(newest) < MOST_DOUBTED else heapq.heappushpop
            add(newest, verdict)
    return sorted(newest, reverse=True)


async def by_id(
    settings: Settings, pipeline: Pipeline, ids: Container[str | None], last: int | None = None
) -> dict[str | None, Written]:
    """Those with these ids, in the whole output or its `last` records. A later one wins."""
    verdicts = _verdicts(settings, pipeline, pipeline.output, last=last)
    return {verdict.id: verdict async for verdict in verdicts if verdict.id in ids}


async def _verdicts(
    settings: Settings, pipeline: Pipeline, topic: str, **reach: int | None
) -> AsyncIterator[Written]:
    readable = open_decoder(settings)
    async with open_snapshot(settings, topic) as snapshot:
        async for record in snapshot.records(**reach):
            if found := _parse(readable(record.value or b""), record.timestamp, pipeline.input):
                yield found


def _parse(value: bytes, timestamp: int | None, input: str) -> Written | None:
    # Others may write to the topic too, and a tombstone has no value.
    with suppress(ValueError, KeyError, TypeError):
        verdict = orjson.loads(value)
        if (source := verdict["source"])["topic"] == input:
            place = timestamp or 0, int(source["partition"]), int(source["offset"])
            said = str(verdict["id"]), str(verdict["label"]), float(verdict["confidence"])
            return Written(*place, *said, str(verdict["model"]), bool(verdict.get("uncertain")))
    return None
