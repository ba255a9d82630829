"""One pipeline's metrics on its models: the live ones, the shadow, and feedback on them."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, TypeAlias, get_args

from streamjury.model import Model
from streamjury.observe.metrics import Meter
from streamjury.outcomes import Judged

Outcome: TypeAlias = Literal["right", "wrong", "unmatched", "repeated", "invalid"]


class ModelMeter:
    def __init__(self, meter: Meter) -> None:
        self._metrics, self._series = metrics, series = meter.metrics, meter.series
        self._spreads = metrics.spreads.pipelines[meter.pipeline]
        self._cascaded, self._disputed = series(metrics.cascaded), series(metrics.disputed)
        series.keep(metrics.loads, ("ok", "failed"))
        series(metrics.load_failed)

    def serve(self, models: Sequence[Model]) -> None:
        """Other models' series go, so that promotions leave nothing behind."""
        ids = [model.id for model in models]
        self._series.keep(self._metrics.models, ids)
        for id in ids:
            self._series(self._metrics.models, id).set(1)
        labels = [label for model in models for label in model.labels]
        self._series.keep(self._metrics.verdicts, labels)
        self._spreads.serve(models)

    def judged(self, batch: Sequence[Judged]) -> None:
        for model, _, verdicts in batch:
            self._spreads.live[model.id].add(verdicts)
            self._cascaded.inc(verdicts.cascaded)
            self._disputed.inc(verdicts.disputed)

    def tried_to_load(self, ok: bool) -> None:
        self._series(self._metrics.loads, "ok" if ok else "failed").inc()

    def load_failed(self, failed: bool) -> None:
        self._series(self._metrics.load_failed).set(failed)

    def shadow(self, model: Model | None, *, failed: bool) -> None:
        metrics, series = self._metrics, self._series
        for counter in (metrics.shadow_scored, metrics.shadow_agreed):
            series.keep(counter, [model.id] if model else [])
        series.keep(metrics.shadow_verdicts, model.labels if model else [])
        series(metrics.shadow_skipped)
        series(metrics.shadow_load_failed).set(failed)

    def shadowed(self, model: Model, labels: Sequence[str], agreed: int) -> None:
        self._series(self._metrics.shadow_scored, model.id).inc(len(labels))
        self._series(self._metrics.shadow_agreed, model.id).inc(agreed)
        self._series.count(self._metrics.shadow_verdicts, Counter(labels))

    def shadow_skipped(self, count: int) -> None:
        self._series(self._metrics.shadow_skipped).inc(count)

    def expect_feedback(self) -> None:
        self._series.keep(self._metrics.feedback, get_args(Outcome))

    def feedback(self, outcome: Outcome) -> None:
        self._series(self._metrics.feedback, outcome).inc()
