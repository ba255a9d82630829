"""One pipeline's series of labelled metrics."""

from collections.abc import Collection, Mapping
from typing import Any


class Series:
    """Keeps each series at hand, as the library takes a lock and a microsecond to find one."""

    def __init__(self, pipeline: str) -> None:
        self._pipeline = pipeline
        self._known: dict[tuple[Any, ...], Any] = {}

    def __call__(self, metric: Any, *labels: Any) -> Any:
        """A series starts at 0 when it is first named. A rate needs that zero."""
        key = (metric, *labels)
        if (series := self._known.get(key)) is None:
            series = self._known[key] = metric.labels(self._pipeline, *labels)
        return series

    def count(self, counter: Any, counts: Mapping[str, int]) -> None:
        for label, count in counts.items():
            self(counter, label).inc(count)

    def keep(self, metric: Any, values: Collection[Any]) -> None:
        """Have a series for these values of the metric's own label, and for no others."""
        for key in list(self._known):
            if key[0] is metric and key[1] not in values:
                metric.remove(self._pipeline, key[1])
                del self._known[key]
        for value in values:
            self(metric, value)
