"""The model that a name stands for, as versions are promoted and rolled back."""

import logging
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from streamjury.bundle.folder import named
from streamjury.bundle.history import Promotion, promotions
from streamjury.compiler import compiling_apart
from streamjury.errors import ModelError
from streamjury.model import Model
from streamjury.settings import Pipeline
from streamjury.versions.checking import checked

log = logging.getLogger(__name__)

LOOK_SECONDS = 1.0
RETRY_SECONDS = 10.0


class Following:
    """`model` is the last one that loaded. `fault` says why the promoted one did not."""

    def __init__(
        self, pipeline: Pipeline, role: str, name: str, tried: Callable[[bool], None]
    ) -> None:
        self._pipeline, self._role, self._name, self._tried = pipeline, role, name, tried
        self._folder = named(name)
        self.model: Model | None = None
        self.fault: str | None = None
        self._loaded: list[Promotion] | None = None
        self._refused: tuple[list[Promotion] | None, float] = None, 0.0

    def start(self) -> Model:
        """If the promoted version is broken, the one before it, as running workers have kept."""
        try:
            self.model = self._load(promotions(self._folder)[-1:])
        except ModelError as fault:
            for earlier in reversed(promotions(self._folder)[:-1]):
                with suppress(ModelError):
                    self.model = self._load([earlier])
                    self._fail(fault)
                    return self.model
            raise
        return self.model

    def look(self) -> bool:
        """Load the promoted version if it is new, and say whether `model` changed. This blocks."""
        before = self.model
        try:
            wanted = promotions(self._folder)[-1:]
            if wanted == self._loaded:
                self.fault = None
            # A broken version is tried again, as it may only have been half copied.
            elif wanted != self._refused[0] or monotonic() > self._refused[1]:
                self._refused = wanted, monotonic() + RETRY_SECONDS
                self.model, self.fault = self._load(wanted), None
                self._refused = None, 0.0
        except ModelError as fault:
            self._fail(fault)
        return self.model is not before

    def _load(self, wanted: list[Promotion]) -> Model:
        try:
            source = self._folder / wanted[0].version if wanted else self._name
            with compiling_apart():
                model = checked(source, self._pipeline.kind)
        except ModelError:
            self._tried(False)
            raise
        self._tried(True)
        self._loaded = wanted
        return model

    def _fail(self, fault: ModelError) -> None:
        if str(fault) != self.fault:
            kept = f"keeping {self.model.id}" if self.model else "going on without it"
            name = self._pipeline.name
            log.error("%s: the %s model cannot be loaded, so %s: %s", name, self._role, kept, fault)
        self.fault = str(fault)
