"""Labelling off the event loop, so that a slow batch stops no heartbeat and no other pipeline."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from streamjury.intake import open_reader
from streamjury.labelling import label
from streamjury.observe.metrics import Meter
from streamjury.observe.model_meter import ModelMeter
from streamjury.outcomes import Labelled
from streamjury.router import Router
from streamjury.settings import Pipeline, Settings
from streamjury.stream.framing import open_framing
from streamjury.stream.models.feedback import Feedback
from streamjury.stream.models.live import LiveModels
from streamjury.stream.models.shadow import Shadow
from streamjury.stream.wire.batch import Batch


class Labeller:
    def __init__(self, settings: Settings, pipeline: Pipeline, meter: Meter) -> None:
        self._pipeline, self._meter = pipeline, ModelMeter(meter)
        self._models = LiveModels(pipeline, self._meter)
        self._shadow = pipeline.shadow and Shadow(pipeline, pipeline.shadow, self._meter)
        self._feedback = pipeline.feedback and Feedback(
            settings, pipeline, self._models, self._meter
        )
        self._reader = open_reader(pipeline.kind, pipeline.intake)
        self._framing = open_framing(settings, pipeline)
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=pipeline.name)

    @property
    def router(self) -> Router:
        return self._models.router

    async def attempt(self, batch: Batch) -> Labelled:
        """Label a batch in the pipeline's thread. Raises `Unavailable` to have it tried again."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._label, batch)

    async def keep_up(self) -> None:
        """What runs beside the batches, for as long as the worker does."""
        async with asyncio.TaskGroup() as jobs:
            jobs.create_task(self._models.keep_up(self._thread))
            if self._shadow:
                jobs.create_task(self._shadow.keep_scoring())
            if self._feedback:
                jobs.create_task(self._feedback.keep_counting())

    async def close(self) -> None:
        self._thread.shutdown(wait=False)
        await asyncio.to_thread(self._reader.close)

    def _label(self, batch: Batch) -> Labelled:
        labelled = label(
            self._reader,
            self.router,
            batch.records,
            batch.sources,
            explain=self._pipeline.explain,
            framing=self._framing,
        )
        self._meter.judged(labelled.judged)
        if self._shadow:
            self._shadow.offer(self.router, labelled.judged)
        return labelled
