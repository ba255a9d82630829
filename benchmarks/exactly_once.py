"""Exactly-once against at-least-once throughput, in turns on one backlog of tweets.

PYTHONPATH=tests python benchmarks/exactly_once.py corpora
"""

import argparse
import io
import tempfile
import time
from contextlib import closing, redirect_stdout
from itertools import islice
from pathlib import Path
from statistics import median

import psutil
from confluent_kafka import Consumer, TopicPartition
from workloads import WORKLOADS

from stream.apache_kafka import apache_kafka
from stream.harness import PARTITIONS, Rig, until

MODES = ("at-least-once", "exactly-once")
WARM_UP_SHARE = 0.15


def turn(rig: Rig, backlog: str, mode: str, count: int) -> tuple[float, float]:
    """Tweets a second and a CPU-second, from the warm-up's end until all can be read."""
    pipeline = rig.pipeline(settings=f'input = "{backlog}"\ndelivery = "{mode}"', create=False)
    worker = rig.worker(pipeline)
    process = psutil.Process(worker.process.pid)
    partitions = [TopicPartition(pipeline.output.name, number, -1) for number in range(PARTITIONS)]
    client = {"bootstrap.servers": rig.address, "group.id": "clock"}

    def reach(least: float, isolation: str) -> tuple[int, float, float]:
        with closing(Consumer(client | {"isolation.level": isolation})) as consumer:

            def passed() -> int:
                ends = sum(end.offset for end in consumer.offsets_for_times(partitions, 60))
                return ends if ends >= least else 0

            written = until(passed, f"{least:,.0f} verdicts", seconds=1200, every=0.02)
            return min(written, count), time.perf_counter(), sum(process.cpu_times()[:2])

    worker.wait_for_log("reading")
    before = reach(count * WARM_UP_SHARE, "read_uncommitted")
    after = reach(count, "read_committed")
    worker.stop()
    done, wall, cpu = (end - start for start, end in zip(before, after, strict=True))
    if not (done and cpu):
        raise SystemExit("The turn was too short to time. Raise --count.")
    return done / wall, done / cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--count", type=int, default=2_000_000, help="tweets in the backlog")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with (
        apache_kafka() as kafka,
        tempfile.TemporaryDirectory() as folder,
        redirect_stdout(io.StringIO()),  # a rig prints its workers' logs
        closing(Rig(kafka.address, Path(folder), creates_topics=True)) as rig,
    ):
        backlog = rig.pipeline().input
        messages = islice(WORKLOADS["varied"].messages(options.data), options.count)
        while some := [{"key": key, "value": value} for key, value in islice(messages, 50_000)]:
            backlog.send(some)
        rounds = [
            [turn(rig, backlog.name, mode, options.count) for mode in MODES]
            for _ in range(options.rounds)
        ]
    print("| Tweets | At least once | Exactly once | Ratio |\n|---|---|---|---|")
    for at, title in enumerate(("A second", "A CPU-second")):
        least, exactly = ([turns[mode][at] for turns in rounds] for mode in range(2))
        ratios = [ours / theirs for ours, theirs in zip(exactly, least, strict=True)]
        spread = f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        print(f"| {title} | {median(least):,.0f} | {median(exactly):,.0f} | {spread} |")


if __name__ == "__main__":
    main()
