"""One pipeline at work: consume, label, deliver, commit."""

import asyncio
import logging
from collections.abc import AsyncIterable
from functools import partial
from time import perf_counter, time

from streamjury.intake.readings import Unavailable
from streamjury.observe.health import Health
from streamjury.observe.metrics import Meter
from streamjury.outcomes import Labelled
from streamjury.settings import Pipeline, Settings
from streamjury.stream.delivery.inbox import Inbox
from streamjury.stream.delivery.mail import Tally
from streamjury.stream.delivery.tenure import Tenure
from streamjury.stream.delivery.trial import Trial
from streamjury.stream.flood import Flood
from streamjury.stream.labeller import Labeller
from streamjury.stream.waiting import pauses, set_within
from streamjury.stream.watch import watch
from streamjury.stream.wire.batch import Batch

log = logging.getLogger(__name__)


class Agent:
    """Each has its own consumer, producer and thread, so no pipeline waits for another."""

    def __init__(
        self, settings: Settings, pipeline: Pipeline, meter: Meter, floor: list[asyncio.Lock]
    ) -> None:
        self.pipeline = pipeline
        self.health = Health(settings.stall_seconds)
        meter.no_progress(lambda: self.health.seconds_since_progress)
        self.inbox = Inbox(settings, pipeline, meter)
        self.labeller = Labeller(settings, pipeline, meter)
        self._settings, self._meter = settings, meter
        self._trial = Trial(pipeline.name, self.labeller.attempt, floor)
        self._flood = Flood(pipeline, meter)

    async def answer(self, batches: AsyncIterable[tuple[Tenure, Batch]]) -> None:
        """A commit passes only batches that the broker has acknowledged."""
        async for tenure, batch in batches:
            async with tenure.holding(batch):
                labelled = await self._label(tenure, batch)
                async with tenure.turn(batch):
                    sent = perf_counter()
                    tally = await tenure.outbox.deliver(batch, labelled)
                    tenure.acknowledge(batch, sum(labelled.seconds.values()))
                    tenure.outbox.once_readable(partial(self._count, tally))
                self.health.progress()
                self._meter.stages(labelled.seconds | {"deliver": perf_counter() - sent})

    async def keep_watch(self) -> None:
        await watch(self._settings, self.pipeline.name, self.inbox, self._meter, self.health)

    async def _label(self, tenure: Tenure, batch: Batch) -> Labelled:
        """Waits for content that is unavailable, for as long as the partitions are ours."""
        waits = pauses()
        while True:
            try:
                return await self._trial.label(tenure, batch)
            except Unavailable as error:
                pause = next(waits)
                self._meter.retry()
                log.warning("%s: %s Trying again in %g s.", self.pipeline.name, error, pause)
                if await set_within(tenure.ending, pause):
                    log.info("%s: leaving a batch for the next owner", self.pipeline.name)
                    raise

    def _count(self, tally: Tally) -> None:
        self._meter.answered(tally.labels, tally.uncertain, tally.reasons, tally.notices)
        self._meter.latency(time() - tally.stamps / 1000)
        self._flood.count(tally.labels.total(), tally.reasons)
