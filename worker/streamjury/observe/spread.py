"""Confidence and drift. A batch only adds to a tally, and the rest is worked out at a scrape."""

from collections import deque
from collections.abc import Iterable, Iterator
from time import monotonic

import numpy as np
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from streamjury.ensemble.drift import BANDS, add_to, by_signal, drift, new_tally
from streamjury.kernels import Array
from streamjury.model import Model
from streamjury.verdicts import Verdicts

WINDOW_SECONDS, WINDOW_TEXTS = 60, 1000
FEWEST_TEXTS = 200
_BOUNDS = [*(str(band / BANDS) for band in range(1, BANDS + 1)), "+Inf"]


class Spread:
    """One model's verdicts: all of them, and those of the last minute or the last thousand."""

    def __init__(self, model: Model) -> None:
        self._usual = model.training.get("usual") or {}
        self.tally, self.confidence, self._texts = new_tally(len(model.labels)), 0.0, 0
        # The time, the number of texts and the tally, once a second. The window is since the first.
        self._marks: deque[tuple[float, int, Array]] = deque()
        self._next_mark = -np.inf
        add_to(self.tally, np.empty((0, 1)), np.empty(0))  # compiles it before the stream starts

    def add(self, verdicts: Verdicts) -> None:
        now, marks = monotonic(), self._marks
        if now >= self._next_mark:
            self._next_mark = now + 1
            marks.append((now, self._texts, self.tally.copy()))
        self.confidence += add_to(self.tally, verdicts.probabilities, verdicts.known)
        self._texts += len(verdicts.known)
        while (
            len(marks) > 1
            and now - marks[1][0] >= WINDOW_SECONDS
            and self._texts - marks[1][1] >= WINDOW_TEXTS
        ):
            marks.popleft()

    def drift(self) -> dict[str, float]:
        if not self._usual or self._texts < FEWEST_TEXTS:
            return {}
        recent = by_signal(self.tally - self._marks[0][2])
        return {name: drift(np.array(self._usual[name]), seen) for name, seen in recent.items()}


class Spreads:
    """A pipeline's. What a retired model counted stays in the histogram, which must never fall."""

    def __init__(self) -> None:
        self.live: dict[str, Spread] = {}
        self._retired = np.zeros(BANDS, np.int64), 0.0

    def serve(self, models: Iterable[Model]) -> None:
        live = {model.id: self.live.get(model.id) or Spread(model) for model in models}
        gone = [spread for id, spread in self.live.items() if id not in live]
        self.live, self._retired = live, self._with_retired(gone)

    def confidence(self) -> tuple[Array, float]:
        """The count in each band, and the sum."""
        return self._with_retired(self.live.values())

    def _with_retired(self, spreads: Iterable[Spread]) -> tuple[Array, float]:
        counts, total = self._retired
        for spread in spreads:
            counts, total = counts + spread.tally[:BANDS], total + spread.confidence
        return counts, total


class SpreadCollector(Collector):
    def __init__(self, pipelines: list[str]) -> None:
        self.pipelines = {name: Spreads() for name in pipelines}

    def collect(self) -> Iterator[Metric]:
        confidences = HistogramMetricFamily(
            "streamjury_confidence", "The confidence of verdicts.", labels=["pipeline"]
        )
        drifts = GaugeMetricFamily(
            "streamjury_drift",
            "How far recent verdicts are from those in training. Above 1 is drift.",
            labels=["pipeline", "model", "signal"],
        )
        for name, spreads in self.pipelines.items():
            counts, total = spreads.confidence()
            below = np.append(counts, 0).cumsum().tolist()
            confidences.add_metric([name], list(zip(_BOUNDS, below, strict=True)), total)
            for model, spread in spreads.live.items():
                for signal, size in spread.drift().items():
                    drifts.add_metric([name, model, signal], size)
        yield from (confidences, drifts)
