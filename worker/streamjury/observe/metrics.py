"""Every metric of a worker. They are updated once a batch, and no label comes from a message."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
)

from streamjury.intake.reasons import REASONS
from streamjury.observe.latency import Latency
from streamjury.observe.series import Series
from streamjury.observe.spread import SpreadCollector

STAGE_BOUNDS = (0.0001, 0.0005, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60)
OUTCOMES = ("verdict", "dead_letter", "notice")


class Metrics:
    def __init__(self, pipelines: list[str]) -> None:
        disable_created_metrics()
        self.registry = CollectorRegistry()

        def add(kind: Any, name: str, text: str, *labels: str, **more: Any) -> Any:
            labels = ("pipeline", *labels)
            return kind(f"streamjury_{name}", text, labels, registry=self.registry, **more)

        self.messages = add(Counter, "messages", "Messages answered, by outcome.", "outcome")
        self.verdicts = add(Counter, "verdicts", "Verdicts, by label.", "label")
        self.uncertain = add(Counter, "uncertain", "Verdicts marked uncertain.")
        self.dead_letters = add(Counter, "dead_letters", "Dead letters, by reason.", "reason")
        self.notices = add(Counter, "notices", "Messages that are not posts, by kind.", "kind")
        self.retries = add(Counter, "retries", "Times a batch was put off for its content.")
        self.rebalances = add(Counter, "rebalances", "Times the group assigned partitions.")
        self.stages = add(
            Histogram, "stage_seconds", "Time of a batch in a stage.", "stage", buckets=STAGE_BOUNDS
        )
        self.lag = add(Gauge, "lag_messages", "Offsets that are not yet answered.", "partition")
        self.lag_seconds = add(
            Gauge, "lag_seconds", "Age of the oldest unanswered message.", "partition"
        )
        self.flood = add(Gauge, "dead_letter_flood", "1 while most messages become dead letters.")
        self.no_progress = add(
            Gauge, "no_progress_seconds", "Time since a batch was delivered or nothing was waiting."
        )

        self.models = add(Gauge, "model_info", "1 for each model in use.", "model")
        self.cascaded = add(Counter, "cascaded", "Texts that the costly members heard.")
        self.disputed = add(Counter, "disputed", "Texts on which the first stage's members split.")
        self.loads = add(Counter, "model_loads", "Tries to load a live model.", "outcome")
        self.load_failed = add(Gauge, "model_load_failed", "1 while the promoted model is broken.")
        self.shadow_scored = add(Counter, "shadow_scored", "Texts that the shadow scored.", "model")
        self.shadow_agreed = add(Counter, "shadow_agreed", "Those with the live label.", "model")
        self.shadow_verdicts = add(Counter, "shadow_verdicts", "The shadow's labels.", "label")
        self.shadow_skipped = add(Counter, "shadow_skipped", "Texts sampled, but not scored.")
        self.shadow_load_failed = add(Gauge, "shadow_load_failed", "1 while the shadow is broken.")
        self.feedback = add(Counter, "feedback", "Corrections, by outcome.", "outcome")

        self.latency, self.spreads = Latency(pipelines), SpreadCollector(pipelines)
        self.registry.register(self.latency)
        self.registry.register(self.spreads)
        ProcessCollector(registry=self.registry)


class Meter:
    """One pipeline's share of the metrics."""

    def __init__(self, metrics: Metrics, pipeline: str) -> None:
        self.metrics, self.pipeline = metrics, pipeline
        self.series = series = Series(pipeline)
        series.keep(metrics.messages, OUTCOMES)
        series.keep(metrics.dead_letters, REASONS)
        for metric in (metrics.uncertain, metrics.retries, metrics.rebalances, metrics.flood):
            series(metric)

    def answered(
        self,
        labels: Mapping[str, int],
        uncertain: int,
        reasons: Mapping[str, int],
        notices: Mapping[str, int],
    ) -> None:
        metrics, series = self.metrics, self.series
        counters = (metrics.verdicts, metrics.dead_letters, metrics.notices)
        for outcome, counter, counts in zip(
            OUTCOMES, counters, (labels, reasons, notices), strict=True
        ):
            if counts:
                series(metrics.messages, outcome).inc(sum(counts.values()))
                series.count(counter, counts)
        if uncertain:
            series(metrics.uncertain).inc(uncertain)

    def stages(self, seconds: Mapping[str, float]) -> None:
        for stage, spent in seconds.items():
            self.series(self.metrics.stages, stage).observe(spent)

    def latency(self, seconds: np.ndarray) -> None:
        self.metrics.latency.observe(self.pipeline, seconds)

    def lag(self, messages: Mapping[int, int], seconds: Mapping[int, float]) -> None:
        """By partition. One that has gone to another worker is no longer reported by this one."""
        for gauge, lags in ((self.metrics.lag, messages), (self.metrics.lag_seconds, seconds)):
            self.series.keep(gauge, messages)
            for partition in messages:
                self.series(gauge, partition).set(lags.get(partition, 0))

    def no_progress(self, seconds: Callable[[], float]) -> None:
        self.series(self.metrics.no_progress).set_function(seconds)

    def flood(self, flooding: bool) -> None:
        self.series(self.metrics.flood).set(flooding)

    def retry(self) -> None:
        self.series(self.metrics.retries).inc()

    def rebalance(self) -> None:
        self.series(self.metrics.rebalances).inc()
