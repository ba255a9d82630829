"""Every metric of a worker. They are updated once a batch, and no label comes from a message."""

from collections.abc import Iterable, Mapping
from functools import cache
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

from streamjury.observe.latency import Latency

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
        self.models = add(Gauge, "model_info", "1 for each model in use.", "model")
        self.latency = Latency(pipelines)
        self.registry.register(self.latency)
        ProcessCollector(registry=self.registry)


class Meter:
    """One pipeline's share of the metrics."""

    def __init__(self, metrics: Metrics, pipeline: str) -> None:
        self._metrics = metrics
        self._pipeline = pipeline
        self._series = cache(lambda metric, *labels: metric.labels(pipeline, *labels))
        self._lagging: set[int] = set()
        # A rate needs the zero that comes before the first event.
        self._count(metrics.messages, dict.fromkeys(OUTCOMES, 0))
        for counter in (metrics.uncertain, metrics.retries, metrics.rebalances, metrics.flood):
            self._series(counter)

    def model(self, id: str, labels: Iterable[str]) -> None:
        self._series(self._metrics.models, id).set(1)
        self._count(self._metrics.verdicts, dict.fromkeys(labels, 0))

    def answered(
        self,
        labels: Mapping[str, int],
        uncertain: int,
        reasons: Mapping[str, int],
        notices: Mapping[str, int],
    ) -> None:
        metrics = self._metrics
        totals = [sum(counts.values()) for counts in (labels, reasons, notices)]
        self._count(metrics.messages, dict(zip(OUTCOMES, totals, strict=True)))
        self._count(metrics.verdicts, labels)
        self._count(metrics.dead_letters, reasons)
        self._count(metrics.notices, notices)
        self._series(metrics.uncertain).inc(uncertain)

    def stages(self, seconds: Mapping[str, float]) -> None:
        for stage, spent in seconds.items():
            self._series(self._metrics.stages, stage).observe(spent)

    def latency(self, seconds: np.ndarray) -> None:
        self._metrics.latency.observe(self._pipeline, seconds)

    def lag(self, messages: Mapping[int, int], seconds: Mapping[int, float]) -> None:
        """By partition. One that has gone to another worker is no longer reported by this one."""
        for gauge, lags in ((self._metrics.lag, messages), (self._metrics.lag_seconds, seconds)):
            for partition in self._lagging - messages.keys():
                gauge.remove(self._pipeline, partition)
            for partition in messages:
                gauge.labels(self._pipeline, partition).set(lags.get(partition, 0))
        self._lagging = set(messages)

    def flood(self, flooding: bool) -> None:
        self._series(self._metrics.flood).set(flooding)

    def retry(self) -> None:
        self._series(self._metrics.retries).inc()

    def rebalance(self) -> None:
        self._series(self._metrics.rebalances).inc()

    def _count(self, counter: Counter, counts: Mapping[str, int]) -> None:
        for label, count in counts.items():
            self._series(counter, label).inc(count)
