"""A second model that scores a sample of the stream. No batch ever waits for it."""

import asyncio
import logging
from collections import deque
from time import monotonic

import numpy as np

from streamjury.model import Model
from streamjury.observe.model_meter import ModelMeter
from streamjury.outcomes import Judged
from streamjury.router import Router
from streamjury.settings import Pipeline
from streamjury.stream.models.following import LOOK_SECONDS, Following

log = logging.getLogger(__name__)

MOST_WAITING = {"tweets": 4000, "documents": 100}
CHARACTERS_AT_ONCE = 30_000  # a stopping worker waits for these
PAUSE_SECONDS = 0.1


class Shadow:
    def __init__(self, pipeline: Pipeline, name: str, meter: ModelMeter) -> None:
        self._pipeline, self._meter = pipeline, meter
        self._following = Following(pipeline, "shadow", name, tried=lambda _: None)
        self._waiting: deque[tuple[str, str]] = deque()  # a text, and its live label
        self._random = np.random.default_rng()
        self._has_failed: str | None = None
        meter.shadow(None, failed=False)

    def offer(self, router: Router, batch: list[Judged]) -> None:
        """Sample the texts of the live model that the shadow would replace: its language's."""
        if not (shadow := self._following.model):
            return
        rival = router.languages.get(shadow.lang, router.default)
        for model, texts, verdicts in batch:
            if model is rival:
                draws = self._random.random(len(texts))
                sample = np.flatnonzero(draws < self._pipeline.shadow_share)
                rows = sample[: MOST_WAITING[self._pipeline.kind] - len(self._waiting)]
                votes = zip(rows.tolist(), verdicts.probabilities[rows].argmax(1), strict=True)
                self._waiting.extend([(texts[row], model.labels[vote]) for row, vote in votes])
                self._meter.shadow_skipped(len(sample) - len(rows))

    async def keep_scoring(self) -> None:
        following = self._following
        while True:
            changed = await asyncio.to_thread(following.look)
            model = following.model
            self._meter.shadow(model, failed=bool(following.fault))
            if model and changed:
                log.info("%s: the shadow model is %s", self._pipeline.name, model.id)
            next_look = monotonic() + LOOK_SECONDS
            while monotonic() < next_look:
                if model and self._waiting:
                    await asyncio.to_thread(self._score, model)
                if not self._waiting:
                    await asyncio.sleep(PAUSE_SECONDS)

    def _score(self, model: Model) -> None:
        texts, live, room = [], [], CHARACTERS_AT_ONCE
        while self._waiting and room > 0:
            text, label = self._waiting.popleft()
            texts.append(text)
            live.append(label)
            room -= len(text)
        try:
            votes = model.judge(texts).probabilities.argmax(1).tolist()
        except Exception as error:
            self._meter.shadow_skipped(len(texts))
            if self._has_failed != model.id:
                self._has_failed = model.id
                # The error's own words may quote a message.
                name, fault = self._pipeline.name, type(error).__name__
                log.error("%s: the shadow model %s fails with %s", name, model.id, fault)
            return
        labels = [model.labels[vote] for vote in votes]
        self._meter.shadowed(model, labels, sum(map(str.__eq__, labels, live)))
