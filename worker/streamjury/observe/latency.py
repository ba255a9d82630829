"""A histogram that takes a whole batch at once. The library's takes a call for each value."""

from collections.abc import Iterator

import numpy as np
from prometheus_client.core import HistogramMetricFamily
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from streamjury.kernels import Array, kernel

BOUNDS = np.array([0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600, 3600, np.inf])


class Latency(Collector):
    def __init__(self, pipelines: list[str]) -> None:
        self._counts = {name: np.zeros(len(BOUNDS), np.int64) for name in pipelines}
        self._sums = dict.fromkeys(pipelines, 0.0)
        _count(np.zeros(len(BOUNDS), np.int64), np.empty(0))  # compiles it before the stream

    def observe(self, pipeline: str, seconds: Array) -> None:
        self._sums[pipeline] += _count(self._counts[pipeline], seconds)

    def collect(self) -> Iterator[HistogramMetricFamily]:
        family = HistogramMetricFamily(
            "streamjury_latency_seconds",
            "From a message's timestamp until its verdict could be read.",
            labels=["pipeline"],
        )
        for name, counts in self._counts.items():
            buckets = zip(map(floatToGoString, BOUNDS), counts.cumsum().tolist(), strict=True)
            family.add_metric([name], list(buckets), self._sums[name])
        yield family


@kernel
def _count(counts: Array, seconds: Array) -> float:
    """Gives their sum. A producer's clock may be ahead of ours, so a time may be negative."""
    total = 0.0
    for spent in seconds:
        bucket = 0
        while spent > BOUNDS[bucket]:
            bucket += 1
        counts[bucket] += 1
        total += max(spent, 0.0)
    return total
