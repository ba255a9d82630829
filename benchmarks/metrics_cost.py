"""What metrics and drift cost, as a share of the CPU time of labelling the same batches.

    PYTHONPATH=tests python benchmarks/metrics_cost.py DATA [MODEL]

Kafka's part of the work is left out, so the share of a worker's time is smaller still.
"""

import sys
from itertools import islice
from pathlib import Path
from time import thread_time, time

import numpy as np
from prometheus_client import generate_latest
from workloads import WORKLOADS

from streamjury.intake import open_reader
from streamjury.intake.columns import Messages, Numbered
from streamjury.labelling import label
from streamjury.observe.metrics import Meter, Metrics
from streamjury.observe.model_meter import ModelMeter
from streamjury.packed import Packed
from streamjury.router import Router

BATCHES = {4000: 50, 100: 500, 2: 2000}  # how many of each size
SCRAPES, SCRAPE_SECONDS = 20, 5


def main(data: Path, model: str | None = None) -> None:
    reader, router = open_reader("tweets"), Router.load("tweets", model)
    metrics = Metrics(["tweets"])
    meter = Meter(metrics, "tweets")
    model_meter = ModelMeter(meter)
    model_meter.serve(router.models)
    if not router.default.training.get("usual"):
        print(f"{router.default.id} has no baseline, so the scrapes below leave drift out\n")
    feed = WORKLOADS["repeating"].messages(data)
    place = {"topic": "tweets.raw", "partition": 0}

    print("| Tweets in a batch | Labelling, µs a batch | Metrics, µs a batch | Share |")
    print("|---|---|---|---|")
    for size, count in BATCHES.items():
        sources = Numbered.at(place, "offset", np.arange(size))
        spent = np.empty((count, 2))
        for turn in range(count):
            messages = Messages(Packed.of(value for _, value in islice(feed, size)))
            stamps = np.arange(size) // 100 + int(time() * 1000) - 50
            start = thread_time()
            labelled = label(reader, router, messages, sources)
            middle = thread_time()
            model_meter.judged(labelled.judged)
            meter.answered(labelled.labels, int(labelled.unsure.sum()), {}, {})
            meter.stages(labelled.seconds | {"deliver": 0.001})
            meter.latency(time() - stamps / 1000)
            spent[turn] = middle - start, thread_time() - middle
        labelling, metering = np.median(spent, axis=0) * 1e6
        print(f"| {size:,} | {labelling:,.0f} | {metering:,.0f} | {metering / labelling:.1%} |")

    start = thread_time()
    for _ in range(SCRAPES):
        generate_latest(metrics.registry)
    share = (thread_time() - start) / SCRAPES / SCRAPE_SECONDS
    print(f"\nA scrape every {SCRAPE_SECONDS} s, which works out drift: {share:.2%} of a core")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
