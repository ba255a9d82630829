"""Labelling off the event loop, so that a slow batch stops no heartbeat and no other pipeline."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from streamjury.intake import open_reader
from streamjury.intake.readings import Unavailable
from streamjury.labelling import Labelled, label
from streamjury.observe.metrics import Meter
from streamjury.router import Router
from streamjury.settings import Pipeline, Settings
from streamjury.stream.batch import Batch
from streamjury.stream.framing import open_framing

log = logging.getLogger(__name__)

FIRST_PAUSE = 0.5
LONGEST_PAUSE = 30.0


class Labeller:
    def __init__(self, settings: Settings, pipeline: Pipeline, meter: Meter) -> None:
        self._pipeline, self._meter = pipeline, meter
        self.router = router = Router.load(pipeline.kind, pipeline.model, pipeline.languages)
        self._reader = open_reader(pipeline.kind, pipeline.intake)
        framing = open_framing(settings, pipeline)
        self._label = partial(
            label, self._reader, router, explain=pipeline.explain, framing=framing
        )
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=pipeline.name)
        for model in router.models:
            meter.model(model.id, model.labels)
            log.info("%s: labelling with %s", pipeline.name, model.id)

    async def label(self, batch: Batch, stopping: asyncio.Event) -> Labelled:
        """Waits for unavailable content. Raises `Unavailable` only to let the worker stop."""
        run, pause = asyncio.get_running_loop().run_in_executor, FIRST_PAUSE
        while True:
            try:
                return await run(self._thread, self._label, batch.records, batch.sources)
            except Unavailable as error:
                self._meter.retry()
                log.warning("%s: %s Trying again in %g s.", self._pipeline.name, error, pause)
                with suppress(TimeoutError):
                    await asyncio.wait_for(stopping.wait(), pause)
                if stopping.is_set():
                    raise
                pause = min(pause * 2, LONGEST_PAUSE)

    async def keep_up(self) -> None:
        """What runs beside the batches, for as long as the worker does."""

    async def close(self) -> None:
        self._thread.shutdown(wait=False)
        await asyncio.to_thread(self._reader.close)
