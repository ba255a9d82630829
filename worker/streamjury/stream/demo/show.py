"""Start the embedded broker and the real worker, feed them samples, and show the answers."""

import asyncio
import sys
from contextlib import AsyncExitStack, aclosing

import orjson
from rich.console import Console
from rich.live import Live

from streamjury.errors import SettingsError
from streamjury.settings import Settings, default_settings
from streamjury.stream.chores.messages import follow, open_producer
from streamjury.stream.demo.feed import paced
from streamjury.stream.demo.view import View
from streamjury.stream.embedded import embedded_broker
from streamjury.stream.observed import observed
from streamjury.stream.process import run_process
from streamjury.stream.waiting import first_of
from streamjury.stream.worker import Worker

# The embedded broker drops the oldest messages of a long backlog.
UNANSWERED = 10_000
FRAME_SECONDS = 0.25


def run_demo(count: int | None, rate: int) -> None:
    with embedded_broker() as address:
        demo = Demo(default_settings(address), count, rate)
        run_process(demo.run(), demo.worker.stopping)


class Demo:
    def __init__(self, settings: Settings, count: int | None, rate: int) -> None:
        self._settings, self._count, self._rate = settings, count, rate
        self._captions: dict[bytes | None, str] = {}
        self.worker = Worker(settings)

    async def run(self) -> None:
        async with AsyncExitStack() as stack:
            try:
                port = self._settings.metrics_port
                listening = await stack.enter_async_context(observed(self.worker, port))
            except SettingsError:
                listening = await stack.enter_async_context(observed(self.worker, 0))
            console = Console()
            if not console.is_terminal:
                print(f"The page is at {listening.address}/", file=sys.stderr)
            view = View(console, listening.address)
            readers = [
                self._read(name, topic, view)
                for name, pipeline in self._settings.pipelines.items()
                for topic in (pipeline.output, pipeline.dead_letters)
            ]
            await first_of(self.worker.run(), self._feed(view), _draw(console, view), *readers)
        console.print(view.summary(), markup=False, highlight=False, soft_wrap=True)

    async def _feed(self, view: View) -> None:
        async with open_producer(self._settings) as producer:
            async for key, sample in paced(self._count, self._rate):
                # Until the first answer the worker is still joining, and a pile would build up.
                while len(self._captions) >= (UNANSWERED if view.answered else 2):
                    await asyncio.sleep(0.02)
                self._captions[key] = sample.caption
                topic = self._settings.pipelines[sample.pipeline].input
                await producer.send(topic, sample.value, key)
        while self._captions:
            await asyncio.sleep(0.02)
        self.worker.stopping.set()
        # The worker ends the demo, once it has drained.
        await asyncio.Future()

    async def _read(self, pipeline: str, topic: str, view: View) -> None:
        async with aclosing(follow(self._settings, topic, from_beginning=True)) as arrivals:
            async for records in arrivals:
                for record in records:
                    if record.value and (caption := self._captions.pop(record.key, None)):
                        view.add(pipeline, caption, orjson.loads(record.value))


async def _draw(console: Console, view: View) -> None:
    if not console.is_terminal:
        await asyncio.Future()
    with Live(console=console, auto_refresh=False, get_renderable=view.render) as live:
        while True:
            live.refresh()
            await asyncio.sleep(FRAME_SECONDS)
