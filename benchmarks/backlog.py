"""A worker's memory, and the latency of its tweets, while it drains a backlog of large documents.

PYTHONPATH=tests python benchmarks/backlog.py corpora
"""

import argparse
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from statistics import quantiles

import psutil
from confluent_kafka import OFFSET_BEGINNING, Consumer, TopicPartition
from quiet_rig import quiet_rig
from workloads import WORKLOADS

from stream.harness import PARTITIONS, Pipeline, Worker

DOCUMENT_BYTES = 175_000
TWEETS_A_SECOND = 1000


def documents(data: Path) -> Iterator[bytes]:
    """JSON, XML and plain text in turn, each made of as many of a corpus's texts as fill it."""
    forms = [
        (WORKLOADS["json"].messages(data), b"[", b",", b"]"),
        (WORKLOADS["xml"].messages(data), b"<all>", b"\n", b"</all>"),
        (WORKLOADS["repeating"].messages(data), b"Tweets\n", b"\n", b""),
    ]
    while True:
        for messages, start, between, end in forms:
            parts, size = [], 0
            while size < DOCUMENT_BYTES:
                parts.append(next(messages)[1].rpartition(b"?>")[2])
                size += len(parts[-1])
            yield start + between.join(parts) + end


def drain(worker: Worker, backlog: Pipeline, count: int) -> tuple[float, int]:
    """The seconds that it takes, and the most bytes that the worker and its children hold."""
    process, started, peak = psutil.Process(worker.process.pid), time.perf_counter(), 0
    while worker.metric("messages_total", pipeline=backlog.name) < count:
        for _ in range(10):
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
    if dead := worker.metric("dead_letters_total"):
        raise SystemExit(f"{dead:.0f} documents became dead letters.")
    return time.perf_counter() - started, peak


def latencies(tweets: Pipeline, data: Path, draining: Future) -> list[float]:
    """Seconds from sending each tweet until its verdict is read."""
    messages, producer = WORKLOADS["varied"].messages(data), tweets.input.producer()
    client = {"bootstrap.servers": tweets.input.address, "group.id": "clock"}
    with closing(Consumer(client)) as consumer:
        topic = tweets.output.name
        consumer.assign([TopicPartition(topic, n, OFFSET_BEGINNING) for n in range(PARTITIONS)])
        sent: dict[bytes, float] = {}
        found: list[float] = []
        started = time.perf_counter()
        while not draining.done() or len(found) < len(sent):
            due = 0 if draining.done() else (time.perf_counter() - started) * TWEETS_A_SECOND
            for key, value in islice(messages, max(0, int(due) - len(sent))):
                producer.produce(tweets.input.name, value, key)
                sent[key] = time.perf_counter()
            producer.poll(0)
            found += [time.perf_counter() - sent[it.key()] for it in consumer.consume(1000, 0.005)]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--count", type=int, default=20_000, help="documents in the backlog")
    options = parser.parse_args()
    with (
        quiet_rig() as rig,
        ThreadPoolExecutor(1) as thread,
    ):
        tweets, backlog = rig.pipeline(), rig.pipeline("documents")
        values = islice(documents(options.data), options.count)
        while some := list(islice(values, 200)):
            backlog.input.send(some)
        worker = rig.worker(tweets, backlog)
        worker.wait_for_log(f"{tweets.name}: reading")
        draining = thread.submit(drain, worker, backlog, options.count)
        cuts = quantiles(latencies(tweets, options.data, draining), n=100)
        seconds, peak = draining.result()
    print(f"{options.count:,} documents in {seconds:.0f} s, with at most {peak / 1e6:.0f} MB.")
    print(f"Tweets meanwhile: p50 {cuts[49] * 1000:.0f} ms, p99 {cuts[98] * 1000:.0f} ms.")


if __name__ == "__main__":
    main()
