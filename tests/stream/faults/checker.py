"""Hold a pipeline's output and dead letters against its input.

It knows the message contract and nothing else: no code of the worker's, and another Kafka client.
"""

import json
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field

from confluent_kafka import OFFSET_BEGINNING, Consumer, TopicPartition

PATIENCE_SECONDS = 600


@dataclass
class Findings:
    """Each list holds places in the input, as (partition, offset)."""

    messages: int = 0
    lost: list = field(default_factory=list)
    repeated: list = field(default_factory=list)
    # Not the answer that the message calls for, or an answer to one that was never committed.
    wrong: list = field(default_factory=list)
    out_of_order: list = field(default_factory=list)

    def __str__(self):
        faults = ("lost", "repeated", "wrong", "out_of_order")
        counts = [f"{len(getattr(self, it)):,} {it.replace('_', ' ')}" for it in faults]
        return f"{self.messages:,} messages: {', '.join(counts)}"


def check(address, input, output, dead_letters):
    return compare(*(read(address, topic) for topic in (input, output, dead_letters)))


def compare(messages, verdicts, dead_letters):
    """Each is an iterable of (partition, offset, key, value), in the order of its partitions."""
    due = {(at, offset): (key, _due(value)) for at, offset, key, value in messages}
    keys = {key for key, _ in due.values()}
    findings, times, latest = Findings(len(due)), Counter(), {}
    for topic, answers in (("verdict", verdicts), ("dead letter", dead_letters)):
        for partition, _, key, value in answers:
            answer = json.loads(value)
            place = answer["source"]["partition"], answer["source"]["offset"]
            given = key, answer["id"] if topic == "verdict" else topic
            # Compaction removes a message only in favour of a later one with its key.
            if due[place] != given if place in due else key not in keys:
                findings.wrong.append(place)
            times[place] += 1
            if times[place] > 1:
                findings.repeated.append(place)
                continue
            way = topic, place[0], partition
            if latest.get(way, -1) > place[1]:
                findings.out_of_order.append(place)
            latest[way] = place[1]
    findings.lost = [place for place, (_, it) in due.items() if it and place not in times]
    return findings


def read(address, topic):
    """What a `read_committed` reader gets, once every transaction in the topic has ended."""
    client = {"bootstrap.servers": address, "group.id": "checker", "log_level": 0}
    client |= {"enable.auto.commit": False, "fetch.queue.backoff.ms": 10, "fetch.wait.max.ms": 50}
    with closing(Consumer(client | {"isolation.level": "read_uncommitted"})) as consumer:
        numbers = consumer.list_topics(topic, 60).topics[topic].partitions
        latest = consumer.offsets_for_times([TopicPartition(topic, n, -1) for n in numbers], 60)
        ends = {it.partition: it.offset for it in latest if it.offset > 0}
    committed = {"isolation.level": "read_committed", "enable.partition.eof": True}
    with closing(Consumer(client | committed)) as consumer:
        consumer.assign([TopicPartition(topic, n, OFFSET_BEGINNING) for n in ends])
        deadline = time.monotonic() + PATIENCE_SECONDS
        while ends:
            assert time.monotonic() < deadline, f"a transaction in {topic} never ends"
            for it in consumer.consume(10_000, 0.1):
                if not it.error():
                    yield it.partition(), it.offset(), it.key(), it.value()
                elif it.partition() in ends and (it.offset() or 0) >= ends[it.partition()]:
                    del ends[it.partition()]


def _due(value):
    """The id of the verdict that a message calls for, "dead letter", or None for a notice."""
    message = json.loads(value)
    if "delete" in message:
        return None
    return message["id"] if "text" in message else "dead letter"
