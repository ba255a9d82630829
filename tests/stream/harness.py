"""Real workers in processes of their own, checked through a client that they do not use."""

import json
import os
import re
import subprocess
import sys
import threading
import time
import uuid
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import jsonschema
import psutil
from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaException, Producer, TopicPartition
from confluent_kafka.admin import (
    AdminClient,
    AlterConfigOpType,
    ConfigEntry,
    ConfigResource,
    NewTopic,
)
from prometheus_client.parser import text_string_to_metric_families

STREAMJURY = [sys.executable, "-m", "streamjury"]
SCHEMAS = Path(__file__).parents[2] / "schemas"
PARTITIONS = 4


def until(condition, what, seconds=120, every=0.05):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(every)
    return found


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def validator(name):
    return jsonschema.Draft202012Validator(
        json.loads((SCHEMAS / f"{name}.schema.json").read_text())
    )


def environment():
    return {name: value for name, value in os.environ.items() if "STREAMJURY_" not in name}


def command(*words, **options):
    return subprocess.run(
        [*STREAMJURY, *map(str, words)],
        capture_output=True,
        text=True,
        env=environment(),
        **options,
    )


def tweet(number, **more):
    return json.dumps({"id": str(number), "text": f"what a great day, number {number}", **more})


def answers(messages):
    return [json.loads(message.value()) for message in messages]


@contextmanager
def feeding(topic):
    """Keeps tweets coming, and gives the list of the ids sent."""
    ids, numbers, enough = [], count(), threading.Event()

    def feed():
        while not enough.wait(0.1):
            more = [next(numbers) for _ in range(50)]
            topic.send(map(tweet, more))
            ids.extend(map(str, more))

    thread = threading.Thread(target=feed)
    thread.start()
    try:
        yield ids
    finally:
        enough.set()
        thread.join()


def ids_in(topic):
    return [verdict["id"] for verdict in answers(topic.read())]


def _dotted(config):
    return {name.replace("_", "."): str(value) for name, value in config.items()}


class Topic:
    def __init__(self, address, name):
        self.address, self.name = address, name
        self._client = {"bootstrap.servers": address, "log_level": 0}
        self._producer = self._consumer = None
        self._seen = []

    def create(self, partitions=PARTITIONS, **config):
        admin = AdminClient(self._client)
        topic = NewTopic(self.name, partitions, 1, config=_dotted(config))
        admin.create_topics([topic])[self.name].result()
        until(self._partitions, f"the topic {self.name}")

    def configure(self, **config):
        admin = AdminClient(self._client)
        config = _dotted(config)
        change = {"incremental_operation": AlterConfigOpType.SET}
        entries = [ConfigEntry(name, value, **change) for name, value in config.items()]
        topic = ConfigResource("topic", self.name, incremental_configs=entries)
        admin.incremental_alter_configs([topic])[topic].result()

        def changed():
            found = admin.describe_configs([topic])[topic].result()
            return all(found[name].value == value for name, value in config.items())

        until(changed, f"the change to {self.name}")

    def producer(self, **options):
        roomy = {"message.max.bytes": 20 << 20, "enable.idempotence": True}
        return Producer(self._client | roomy | options)

    def send(self, values, **options):
        """Each value is a message's value, or a dict of the arguments of `produce`."""
        if self._producer is None:
            self._producer = self.producer()
        faults = []
        for value in values:
            message = value if isinstance(value, dict) else {"value": value}
            self._producer.produce(
                self.name, on_delivery=lambda fault, _: faults.append(fault), **options | message
            )
        assert self._producer.flush(120) == 0
        assert not any(faults), faults

    def read(self):
        """All that has arrived so far."""
        if self._consumer is None and (partitions := self._partitions()):
            self._consumer = self._open("reader")
            self._consumer.assign(
                [TopicPartition(self.name, n, OFFSET_BEGINNING) for n in partitions]
            )
        while self._consumer is not None and (batch := self._consumer.consume(5000, 0.05)):
            self._seen += [message for message in batch if not message.error()]
        return self._seen

    def wait_for(self, count):
        until(lambda: len(self.read()) >= count, f"{count} messages in {self.name}")
        return self._seen

    def committed(self, group):
        """The sum of a group's offsets."""
        with closing(self._open(group)) as consumer:
            partitions = [TopicPartition(self.name, number) for number in self._partitions()]

            def offsets():
                # A broker that has just started has no coordinator for the group yet.
                with suppress(KafkaException):
                    return consumer.committed(partitions, 60)

            return sum(max(found.offset, 0) for found in until(offsets, "the group's offsets"))

    def close(self):
        if self._consumer is not None:
            self._consumer.close()

    def _open(self, group):
        quick = {"fetch.wait.max.ms": 50, "fetch.queue.backoff.ms": 10}
        return Consumer(self._client | quick | {"group.id": group, "enable.auto.commit": False})

    def _partitions(self):
        admin = AdminClient(self._client)
        return sorted(admin.list_topics(self.name, timeout=60).topics[self.name].partitions)


class Pipeline:
    """A pipeline whose topics and group no other test shares."""

    def __init__(self, address, kind, settings):
        self.name = f"{kind}-{uuid.uuid4().hex[:8]}"
        self.group = f"streamjury.{self.name}"
        self.toml = f'[pipelines.{self.name}]\nkind = "{kind}"\n{settings}\n'
        self.topics = [Topic(address, f"{self.name}.{end}") for end in ("raw", "labeled", "dead")]
        self.input, self.output, self.dead = self.topics

    def committed(self):
        return self.input.committed(self.group)


class Worker:
    def __init__(self, address, folder, toml, program=STREAMJURY):
        self.folder = folder / "work"
        self.folder.mkdir(parents=True)
        (folder / "settings.toml").write_text(toml)
        self._log = folder / "worker.log"
        flags = ["--brokers", address, "--config", folder / "settings.toml", "--metrics-port", "0"]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*program, "run", *flags], cwd=self.folder, stderr=log, env=environment()
            )

    @property
    def log(self):
        return self._log.read_text()

    def wait_for_log(self, pattern):
        def found():
            ended = self.process.poll() is not None
            match = re.search(pattern, self.log)
            assert match or not ended, f"the worker ended:\n{self.log}"
            return match

        return until(found, f"{pattern!r} in the worker's log")

    def get(self, path):
        address = self.wait_for_log(r"Metrics are at (\S+)/metrics")[1]
        try:
            with build_opener(ProxyHandler({})).open(address + path, timeout=60) as response:
                return response.status, response.read().decode()
        except HTTPError as error:
            return error.code, error.read().decode()

    def wait_until_ready(self):
        until(lambda: self.get("/readyz")[0] == 200, "a ready worker")
        return self

    def metric(self, name, **labels):
        """The sum of the samples that have these labels."""
        return sum(
            sample.value
            for family in text_string_to_metric_families(self.get("/metrics")[1])
            for sample in family.samples
            if sample.name == f"streamjury_{name}" and labels.items() <= sample.labels.items()
        )

    def stop(self):
        self.process.terminate()
        return self.process.wait(120)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Rig:
    """One test's pipelines and workers on one broker."""

    def __init__(self, address, folder, creates_topics):
        self.address, self._folder, self.creates_topics = address, folder, creates_topics
        self._pipelines, self._workers = [], []

    def pipeline(self, kind="tweets", settings="", *, create=True):
        pipeline = Pipeline(self.address, kind, settings)
        self._pipelines.append(pipeline)
        if create and self.creates_topics:
            pipeline.input.create()
        return pipeline

    def worker(self, *pipelines, settings="", program=STREAMJURY):
        toml = "\n".join([settings, *(pipeline.toml for pipeline in pipelines)])
        folder = self._folder / str(len(self._workers))
        self._workers.append(Worker(self.address, folder, toml, program))
        return self._workers[-1]

    def close(self):
        for worker in self._workers:
            worker.kill()
            print(worker.log)
        for pipeline in self._pipelines:
            for topic in pipeline.topics:
                topic.close()
