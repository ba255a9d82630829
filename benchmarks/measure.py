"""One turn of one contestant, on topics of its own."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import orjson
import psutil
from confluent_kafka import OFFSET_BEGINNING, Consumer, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic

# A contestant has one core to itself. The broker and the clock have the others.
*OTHER_CORES, _CORE = sorted(os.sched_getaffinity(0))
ON_ITS_CORE = ["taskset", "--cpu-list", str(_CORE)]
PARTITIONS = 4
WARM_UP_SHARE = 0.15
PACED_RATE = 1000
PACED_SECONDS = 3
TICKS_A_SECOND = 200
PATIENCE_SECONDS = 300
FIELDS = {"id", "label", "confidence", "scores", "model", "source"}

Messages = Iterator[tuple[bytes, bytes]]


@dataclass
class Result:
    per_cpu_second: float
    per_second: float
    peak_bytes: int
    latencies: list[float]


class Turn:
    def __init__(self, brokers: str, name: str, messages: Messages) -> None:
        client = {"bootstrap.servers": brokers, "log_level": 0}
        self._input, self._output, self._messages = f"{name}.raw", f"{name}.labeled", messages
        self._admin = AdminClient(client)
        topics = [NewTopic(topic, PARTITIONS, 1) for topic in (self._input, self._output)]
        for created in self._admin.create_topics(topics).values():
            created.result()
        self._producer = Producer(client | {"queue.buffering.max.messages": 0, "linger.ms": 1})
        self._consumer = Consumer(client | {"group.id": "checker", "fetch.queue.backoff.ms": 10})
        self._partitions = [
            TopicPartition(self._output, n, OFFSET_BEGINNING) for n in range(PARTITIONS)
        ]

    def run(self, command: list[str], folder: Path, count: int, paced: bool) -> Result:
        """Drain a backlog of `count`, check the output and, if `paced`, time single messages."""
        keys = []
        for key, value in islice(self._messages, count):
            self._producer.produce(self._input, value, key)
            keys.append(key)
        self._producer.flush()
        with (
            closing(self._consumer),
            subprocess.Popen(
                [*ON_ITS_CORE, *command], cwd=folder, stdout=subprocess.DEVNULL
            ) as child,
        ):
            try:
                self._process, self._peak = psutil.Process(child.pid), 0
                before, after = self._reach(int(count * WARM_UP_SHARE)), self._reach(count)
                done, cpu, wall = (end - start for start, end in zip(before, after, strict=True))
                if not (done and cpu):
                    raise SystemExit("The turn was too short to time. Raise --count.")
                self._check(keys)
                return Result(done / cpu, done / wall, self._peak, self._pace() if paced else [])
            finally:
                child.kill()
                for deleted in self._admin.delete_topics([self._input, self._output]).values():
                    deleted.result()

    def _reach(self, count: int) -> tuple[int, float, float]:
        """Messages out, CPU seconds and the clock, at the moment that `count` are out."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (written := self._written()) < count:
            if self._process.status() == psutil.STATUS_ZOMBIE or time.monotonic() > deadline:
                raise SystemExit(f"{self._output} got {written} of {count} verdicts.")
            self._peak = max(self._peak, self._process.memory_info().rss)
            time.sleep(0.02)
        now, cpu = time.perf_counter(), sum(self._process.cpu_times()[:4])
        children = self._process.children(recursive=True)
        size = sum(process.memory_info().rss for process in (self._process, *children))
        self._peak = max(self._peak, size)
        return written, cpu + sum(sum(child.cpu_times()[:4]) for child in children), now

    def _written(self) -> int:
        ends = [TopicPartition(self._output, number, -1) for number in range(PARTITIONS)]
        return sum(end.offset for end in self._consumer.offsets_for_times(ends, 60))

    def _check(self, keys: list[bytes]) -> None:
        self._consumer.assign(self._partitions)
        found, written = [], self._written()
        while len(found) < written:
            batch = self._consumer.consume(min(10_000, written - len(found)), 1)
            found += [message.key() for message in batch]
            if batch and not orjson.loads(batch[0].value()).keys() >= FIELDS:
                raise SystemExit(f"A verdict in {self._output} lacks one of {FIELDS}.")
        if sorted(found) != keys:
            raise SystemExit(f"{self._output} does not hold one verdict for each message.")

    def _pace(self) -> list[float]:
        """Seconds from sending each message until its verdict is read."""
        sent: dict[bytes, float] = {}
        latencies: list[float] = []
        total, started = PACED_RATE * PACED_SECONDS, time.perf_counter()
        while len(latencies) < total:
            elapsed = time.perf_counter() - started
            if elapsed > PATIENCE_SECONDS:
                raise SystemExit(f"{self._output} stopped getting verdicts.")
            # One request for each tick, so that the broker's share of the machine stays small.
            tick = int(elapsed * TICKS_A_SECOND)
            due = min(total, tick * PACED_RATE // TICKS_A_SECOND)
            for key, value in islice(self._messages, due - len(sent)):
                self._producer.produce(self._input, value, key, partition=tick % PARTITIONS)
                sent[key] = time.perf_counter()
            for message in self._consumer.consume(1000, 0.001):
                latencies.append(time.perf_counter() - sent[message.key()])
        return latencies
