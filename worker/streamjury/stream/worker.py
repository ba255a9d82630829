"""A worker's life: load the models, reach Kafka, run the agents, drain."""

import asyncio
import gc
import logging
import sys
from contextlib import AsyncExitStack
from typing import Any

from aiokafka.errors import KafkaError

from streamjury.compiler import compiling_apart
from streamjury.observe.metrics import Meter, Metrics
from streamjury.settings import Settings
from streamjury.stream.agent import Agent
from streamjury.stream.app import App
from streamjury.stream.client.broker_errors import BrokerError, Unreachable
from streamjury.stream.client.closing import close
from streamjury.stream.client.connection import plain_errors
from streamjury.stream.client.topics import prepare_topics
from streamjury.stream.waiting import first_of, pauses
from streamjury.stream.wire.warm_up import warm_up

log = logging.getLogger(__name__)

LONGEST_PAUSE = 10.0


class Worker:
    """Creating one loads the models and compiles every kernel, before any group is joined."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.stopping = asyncio.Event()
        floor: list[asyncio.Lock] = []
        with compiling_apart():
            self.metrics = Metrics(list(settings.pipelines))
            self.agents = [
                Agent(settings, pipeline, Meter(self.metrics, name), floor)
                for name, pipeline in settings.pipelines.items()
            ]
            warm_up()
        _tune_interpreter()
        for agent in self.agents:
            agent.health.progress()

    async def run(self) -> None:
        """Label until `stopping` is set or an agent fails. Then drain, and commit what is done."""
        asyncio.get_running_loop().set_exception_handler(_unawaited)
        async with AsyncExitStack() as stack:
            for agent in self.agents:
                stack.push_async_callback(close, agent.labeller.close)
            await first_of(self._connect(stack), self.stopping.wait())
            if self.stopping.is_set():
                return
            app = App(self.settings, self.agents)
            stack.push_async_callback(close, app.stop)
            await app.start()
            await first_of(app.wait_until_stopped(), self.stopping.wait())
            self.stopping.set()
            drained = await asyncio.gather(*map(self._drain, self.agents), return_exceptions=True)
            for fault in filter(None, (app.crash_reason, *drained)):
                raise fault
            if any(agent.inbox.set_back for agent in self.agents):
                log.warning("Stopped. What could not be committed will be read again")
            else:
                log.info("Stopped, with all that was answered committed")

    async def _connect(self, stack: AsyncExitStack) -> None:
        for agent in self.agents:
            for pause in pauses(LONGEST_PAUSE):
                if await self._try_to_connect(agent, stack):
                    break
                await asyncio.sleep(pause)

    async def _try_to_connect(self, agent: Agent, stack: AsyncExitStack) -> bool:
        try:
            limits = await prepare_topics(self.settings, agent.pipeline)
            async with plain_errors(self.settings, "connect"), AsyncExitStack() as clients:
                clients.push_async_callback(close, agent.inbox.stop)
                await agent.inbox.start(limits)
                stack.push_async_exit(clients.pop_all())
        except Unreachable as error:
            log.warning("%s Trying again.", error)
            return False
        return True

    async def _drain(self, agent: Agent) -> None:
        async with plain_errors(self.settings, f"commit {agent.pipeline.input}"):
            if not await agent.inbox.drain():
                raise BrokerError(
                    f"The pipeline {agent.pipeline.name} did not finish and commit within "
                    f"drain_seconds ({self.settings.drain_seconds:g}). Nothing is lost: "
                    "the next start reads those messages again."
                )


def _unawaited(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A producer that fails gives its error to several futures, of which only one is awaited."""
    if not isinstance(context.get("exception"), KafkaError):
        loop.default_exception_handler(context)


def _tune_interpreter() -> None:
    # A batch makes thousands of objects and no cycles, so most collections would find nothing.
    gc.freeze()
    gc.set_threshold(100_000)
    # Once glibc has freed a block this large, it reuses smaller ones instead of mapping each anew.
    bytes(8 << 20)
    # The event loop waits this long for a thread that is busy with documents.
    sys.setswitchinterval(0.001)
