"""A pipeline's models, kept up with promotions."""

import asyncio
import logging
from concurrent.futures import Executor

from streamjury.intake.readings import Kind
from streamjury.model import Model
from streamjury.observe.model_meter import ModelMeter
from streamjury.router import Router
from streamjury.settings import Pipeline
from streamjury.stream.models.following import LOOK_SECONDS, Following

log = logging.getLogger(__name__)


class LiveModels:
    def __init__(self, pipeline: Pipeline, meter: ModelMeter) -> None:
        self._pipeline, self._meter = pipeline, meter
        self._following: dict[str, Following] = {}
        self._serving: list[Model] = []
        self._serve(self._route())
        self._report_faults()

    async def keep_up(self, batches: Executor) -> None:
        """Models load in another thread, and change places in the one that runs the batches."""
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            if router := await asyncio.to_thread(self._look):
                await asyncio.wrap_future(batches.submit(self._serve, router))
            self._report_faults()

    def _look(self) -> Router | None:
        changed = [following.look() for following in self._following.values()]
        return self._route() if any(changed) else None

    def _route(self) -> Router:
        pipeline = self._pipeline
        return Router.load(pipeline.kind, pipeline.model, pipeline.languages, self._model)

    def _model(self, _: Kind, name: str) -> Model:
        if name not in self._following:
            tried = self._meter.tried_to_load
            self._following[name] = Following(self._pipeline, "promoted", name, tried)
        return self._following[name].model or self._following[name].start()

    def _serve(self, router: Router) -> None:
        self._meter.serve(router.models)
        self.router, name = router, self._pipeline.name
        for model in router.models:
            if model not in self._serving:
                log.info("%s: labelling with %s", name, model.id)
                if not model.training.get("usual"):
                    log.info(
                        "%s: no drift is reported for %s until it is retrained", name, model.id
                    )
        self._serving = router.models

    def _report_faults(self) -> None:
        self._meter.load_failed(any(following.fault for following in self._following.values()))
