"""A steady stream of keyed messages, in transactions of which some are aborted."""

import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count

from confluent_kafka import KafkaException, Producer

TICK_SECONDS = 0.25
ABORTED_SHARE = 0.1
TEXTS = ("what a great day", "the train is late again", "the meeting is on Monday")


class Feeder:
    def __init__(self, address, topic, rate, seed):
        self._client = {"bootstrap.servers": address, "transactional.id": topic, "log_level": 0}
        self._client |= {"topic.metadata.refresh.interval.ms": 1000, "message.timeout.ms": 30_000}
        self._topic, self._size = topic, round(rate * TICK_SECONDS)
        self._chance, self._numbers = random.Random(seed), count()
        self.enough = threading.Event()
        # Committed messages with a key of their own, which compaction cannot remove.
        self.lasting = 0

    def run(self):
        producer, open = None, False
        while not self.enough.wait(TICK_SECONDS) or open:
            try:
                if producer is None:
                    producer = Producer(self._client)
                    producer.init_transactions(60)
                self._transact(producer)
                open = False
            except KafkaException:
                # A new producer settles what this one left open.
                producer, open = None, True

    def _transact(self, producer):
        abort = self._chance.random() < ABORTED_SHARE
        messages = [self._message(abort) for _ in range(self._size)]
        producer.begin_transaction()
        for key, message in messages:
            producer.produce(self._topic, json.dumps(message), key)
        if abort:
            producer.flush(60)
            producer.abort_transaction(60)
        else:
            producer.commit_transaction(60)
            self.lasting += sum(key.isdecimal() for key, _ in messages)

    def _message(self, abort):
        id, draw = str(next(self._numbers)), self._chance.random()
        if draw < 0.01:
            return id, {"id": id, "words": "under a name that no pipeline reads"}
        if draw < 0.02:
            return id, {"delete": {"status": {"id_str": id}}}
        key = f"user-{int(id) % 50}" if draw < 0.07 and not abort else id
        return key, {"id": id, "text": TEXTS[int(id) % len(TEXTS)]}


@contextmanager
def feeder(*args):
    source = Feeder(*args)
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(source.run)
        try:
            yield source
        finally:
            source.enough.set()
            running.result()
