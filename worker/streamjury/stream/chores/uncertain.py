"""The messages that a pipeline was unsure of. A verdict holds no text, so the input is read too."""

import heapq
from collections import defaultdict
from collections.abc import AsyncGenerator, Callable
from contextlib import closing, suppress
from typing import NamedTuple

import orjson
from aiokafka import TopicPartition

from streamjury.intake import open_reader
from streamjury.intake.readings import Content, RawMessage, Reader
from streamjury.settings import Pipeline, Settings
from streamjury.stream.chores.snapshot import Snapshot, open_snapshot
from streamjury.stream.framing import open_decoder

MOST = 100_000
_FEWEST_AT_ONCE = 100


class Doubted(NamedTuple):
    timestamp: int
    partition: int
    offset: int
    id: str
    label: str
    confidence: float
    model: str


async def newest_doubted(
    settings: Settings, pipeline: Pipeline, since: int | None, below: float
) -> list[Doubted]:
    """Verdicts that are uncertain or have a confidence under `below`, the newest first."""
    readable, newest = open_decoder(settings), list[Doubted]()
    # The review topic is the shorter read, but has only what is marked.
    topic = pipeline.output if below else pipeline.review or pipeline.output
    async with open_snapshot(settings, topic) as snapshot:
        async for record in snapshot.records(since):
            # Others may write to the topic too, and a tombstone has no value.
            with suppress(ValueError, KeyError, TypeError):
                verdict = orjson.loads(readable(record.value or b""))
                source, confidence = verdict["source"], verdict["confidence"]
                doubted = verdict.get("uncertain") or confidence < below
                if doubted and source["topic"] == pipeline.input:
                    place = record.timestamp or 0, int(source["partition"]), int(source["offset"])
                    said = str(verdict["id"]), verdict["label"], confidence, verdict["model"]
                    add = heapq.heappush if len(newest) < MOST else heapq.heappushpop
                    add(newest, Doubted(*place, *said))
    return sorted(newest, reverse=True)


async def with_texts(
    settings: Settings, pipeline: Pipeline, verdicts: list[Doubted], at_once: int
) -> AsyncGenerator[tuple[Doubted, Content | None], None]:
    """Each verdict with what was labelled, or with None if the input no longer holds that."""
    readable, at_once = open_decoder(settings), max(at_once, _FEWEST_AT_ONCE)
    with closing(open_reader(pipeline.kind, pipeline.intake)) as reader:
        async with open_snapshot(settings, pipeline.input) as snapshot:
            for start in range(0, len(verdicts), at_once):
                page, offsets = verdicts[start : start + at_once], defaultdict(set)
                for verdict in page:
                    offsets[verdict.partition].add(verdict.offset)
                found = {
                    number: await _read(
                        snapshot, TopicPartition(pipeline.input, number), own, reader, readable
                    )
                    for number, own in offsets.items()
                }
                for verdict in page:
                    content = found[verdict.partition].get(verdict.offset)
                    # A topic that was made anew has other messages at the same offsets.
                    yield verdict, content if content and content.id in (None, verdict.id) else None


async def _read(
    snapshot: Snapshot,
    partition: TopicPartition,
    offsets: set[int],
    reader: Reader,
    readable: Callable[[bytes], bytes],
) -> dict[int, Content]:
    found: dict[int, Content] = {}
    if partition not in snapshot.starts:
        return found
    first, last = max(min(offsets), snapshot.starts[partition]), max(offsets)
    async for run in snapshot.runs({partition: first}):
        for record in run.records:
            if record.offset in offsets and record.value:
                [reading] = reader.read([RawMessage(readable(record.value), record.headers)])
                if isinstance(reading, Content):
                    found[record.offset] = reading
        if run.end > last:
            break
    return found
