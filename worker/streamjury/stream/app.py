"""The Faust app: an agent for each pipeline, over a channel whose events are whole batches.

Faust's own topics make four tasks for each message, and commit past messages that failed. So
its consumer and producer stay off, and each agent's channel reads from an `Inbox`.
"""

import logging
from collections.abc import Iterable
from typing import Any

import faust

from streamjury.settings import Settings
from streamjury.stream.agent import Agent
from streamjury.stream.client.connection import plain_errors
from streamjury.stream.delivery.inbox import Inbox
from streamjury.stream.delivery.tenure import Tenure
from streamjury.stream.wire.batch import Batch

# One batch is labelled while the one before it is on its way to the broker.
BATCHES_AT_ONCE = 2


class BatchChannel(faust.Channel):
    """Has no queue. A batch is taken when the agent asks for it, which is all the back-pressure."""

    def __init__(self, app: faust.App, inbox: Inbox) -> None:
        super().__init__(app, is_iterator=True)
        self._inbox = inbox

    def clone(self, **_: Any) -> "BatchChannel":
        return self

    async def __anext__(self) -> tuple[Tenure, Batch]:  # type: ignore[override]
        taken = await self._inbox.take()
        if taken is None:
            raise StopAsyncIteration
        return taken


class App(faust.App):
    logger = logging.getLogger("faust.app")

    class BootStrategy(faust.App.BootStrategy):  # type: ignore[misc, valid-type]
        enable_kafka = False
        enable_web = False
        enable_sensors = False

    def __init__(self, settings: Settings, agents: Iterable[Agent]) -> None:
        super().__init__("streamjury")
        self._settings = settings
        for agent in agents:
            self._add(agent)

    async def on_first_start(self) -> None:
        """Faust would make a data folder here. There are no tables to keep in one."""

    def _add(self, agent: Agent) -> None:
        async def supervised(job: Any) -> None:
            # Faust would restart a failed agent at the next batch, and so lose this one.
            try:
                async with plain_errors(self._settings, f"read {agent.pipeline.input}"):
                    await job
            except Exception as error:
                await self.crash(error)

        channel = BatchChannel(self, agent.inbox)

        @self.agent(channel, name=agent.pipeline.name, concurrency=BATCHES_AT_ONCE)
        async def answer(batches: faust.StreamT) -> None:
            await supervised(agent.answer(batches))

        self.task(lambda: supervised(agent.inbox.keep_committing()))
        self.task(lambda: supervised(agent.keep_watch()))
        self.task(lambda: supervised(agent.labeller.keep_up()))
