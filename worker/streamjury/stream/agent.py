"""One pipeline at work: consume, label, deliver, commit."""

import asyncio
import logging
from collections.abc import AsyncIterable
from time import perf_counter, time

from streamjury.intake.readings import Unavailable
from streamjury.observe.health import Health
from streamjury.observe.metrics import Meter
from streamjury.settings import Pipeline, Settings
from streamjury.stream.batch import Batch
from streamjury.stream.inbox import Inbox
from streamjury.stream.labeller import Labeller
from streamjury.stream.mail import Mail
from streamjury.stream.outbox import Outbox
from streamjury.stream.watch import watch

log = logging.getLogger(__name__)

COMMIT_SECONDS = 0.5


class Agent:
    """Each has its own consumer, producer and thread, so no pipeline waits for another."""

    def __init__(
        self, settings: Settings, pipeline: Pipeline, meter: Meter, stopping: asyncio.Event
    ) -> None:
        self.pipeline = pipeline
        self.health = Health(settings.stall_seconds)
        self.inbox = Inbox(settings, pipeline, meter)
        self.labeller = Labeller(settings, pipeline, meter)
        self.outbox = Outbox(settings, pipeline)
        self._meter, self._stopping = meter, stopping
        self._reasons_seen: set[str] = set()

    async def answer(self, batches: AsyncIterable[Batch]) -> None:
        """Only a batch that the broker has acknowledged is committed. Any fault ends the agent."""
        try:
            async for batch in batches:
                labelled = await self.labeller.label(batch, self._stopping)
                sent = perf_counter()
                mail = await self.outbox.deliver(batch, labelled)
                self.inbox.acknowledge(sum(labelled.seconds.values()))
                self._report(mail, labelled.seconds | {"deliver": perf_counter() - sent})
        except Unavailable:
            log.info("%s: leaving a batch for the next start", self.pipeline.name)
        finally:
            self.inbox.release()

    async def keep_committing(self) -> None:
        """Commits run beside the batches, so that no message waits for one."""
        while True:
            await asyncio.sleep(COMMIT_SECONDS)
            await self.inbox.commit()

    async def keep_watch(self) -> None:
        await watch(self.pipeline.name, self.inbox, self._meter, self.health)

    def _report(self, mail: Mail, seconds: dict[str, float]) -> None:
        self.health.progress()
        self._meter.answered(mail.labels, mail.uncertain, mail.reasons, mail.notices)
        self._meter.stages(seconds)
        self._meter.latency(time() - mail.stamps / 1000)
        for reason in mail.reasons.keys() - self._reasons_seen:
            self._reasons_seen.add(reason)
            name, topic = self.pipeline.name, self.pipeline.dead_letters
            log.warning("%s: the first dead letter for the reason %s is in %s", name, reason, topic)
