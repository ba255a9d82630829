"""Send the samples to a broker at a steady rate, for a worker that runs elsewhere."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from itertools import islice
from time import monotonic

from streamjury.settings import Settings
from streamjury.stream.chores.messages import open_producer
from streamjury.stream.client.topics import prepare_topic
from streamjury.stream.demo.samples import Sample, samples
from streamjury.stream.process import run_process
from streamjury.stream.waiting import first_of

# After a longer hold-up the feed goes on at its rate, and sends no burst to make up for it.
CATCH_UP_SECONDS = 0.1


def run_feed(settings: Settings, count: int | None, rate: int) -> None:
    stopping = asyncio.Event()
    run_process(first_of(_feed(settings, count, rate), stopping.wait()), stopping)


async def paced(count: int | None, rate: int) -> AsyncIterator[tuple[bytes, Sample]]:
    """Keys and samples, `rate` a second, or as fast as they are taken if that is 0."""
    due = monotonic()
    for number, sample in enumerate(islice(samples(), count)):
        yield b"%d" % number, sample
        if rate:
            due = max(due + 1 / rate, monotonic() - CATCH_UP_SECONDS)
            await asyncio.sleep(due - monotonic())


async def _feed(settings: Settings, count: int | None, rate: int) -> None:
    pipelines = settings.pipelines.values()
    for pipeline in pipelines:
        await prepare_topic(settings, pipeline.input)
    async with open_producer(settings) as producer:
        receipts: deque[asyncio.Future] = deque()
        async for key, sample in paced(count, rate):
            for topic in {it.input for it in pipelines if it.kind == sample.pipeline}:
                receipts.append(await producer.send(topic, sample.value, key))
            while receipts and receipts[0].done():
                await receipts.popleft()
        await asyncio.gather(*receipts)
