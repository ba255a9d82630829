"""What a verdict's message said. A verdict holds no text, so the input is read."""

from collections import defaultdict
from collections.abc import AsyncGenerator, Callable
from contextlib import closing

from aiokafka import TopicPartition

from streamjury.intake import open_reader
from streamjury.intake.readings import Content, RawMessage, Reader
from streamjury.settings import Pipeline, Settings
from streamjury.stream.chores.snapshot import Snapshot, open_snapshot
from streamjury.stream.chores.verdicts import Written
from streamjury.stream.framing import open_decoder

_FEWEST_AT_ONCE = 100


async def with_texts(
    settings: Settings, pipeline: Pipeline, verdicts: list[Written], at_once: int
) -> AsyncGenerator[tuple[Written, Content | None], None]:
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
