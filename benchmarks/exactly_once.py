"""Exactly-once against at-least-once throughput, in turns on one backlog of tweets.

PYTHONPATH=tests python benchmarks/exactly_once.py corpora
"""

import argparse
import time
from contextlib import closing
from itertools import islice
from pathlib import Path
from statistics import median

import psutil
from confluent_kafka import Consumer, TopicPartition
from quiet_rig import quiet_rig
from ratios import print_head, print_row, spread
from workloads import WORKLOADS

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
    with quiet_rig() as rig:
        backlog = rig.pipeline().input
        messages = islice(WORKLOADS["varied"].messages(options.data), options.count)
        while some := [{"key": key, "value": value} for key, value in islice(messages, 50_000)]:
            backlog.send(some)
        rounds = [
            [turn(rig, backlog.name, mode, options.count) for mode in MODES]
            for _ in range(options.rounds)
        ]
    print_head("Exactly once", "Tweets", "At least once", "Exactly once", "Ratio")
    for at, title in enumerate(("A second", "A CPU-second")):
        least, exactly = ([turns[mode][at] for turns in rounds] for mode in range(2))
        print_row(title, f"{median(least):,.0f}", f"{median(exactly):,.0f}", spread(exactly, least))


if __name__ == "__main__":
    main()
