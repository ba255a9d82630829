"""What the faults act on: a cluster, and workers that read one input in both delivery modes."""

import random

from confluent_kafka import ConsumerGroupTopicPartitions, KafkaException, TopicPartition
from confluent_kafka.admin import (
    AdminClient,
    NewTopic,
    OffsetSpec,
)

from stream.faults import rigged
from stream.harness import PARTITIONS, Worker, until

INPUT = "raw"
MODES = ("at-least-once", "exactly-once")
SESSION_SECONDS, DRAIN_SECONDS = 4, 15
PATIENCE_SECONDS = 240
SETTINGS = f"session_seconds = {SESSION_SECONDS}\ndrain_seconds = {DRAIN_SECONDS}\n" + "".join(
    f'[pipelines.{mode}]\nkind = "tweets"\nmodel = "sentiment-en"\n'
    f'input = "{INPUT}"\ndelivery = "{mode}"\n'
    for mode in MODES
)


class Scene:
    def __init__(self, cluster, folder, seed):
        self.cluster, self.proxy, self._folder = cluster, cluster.proxy, folder
        self.chance = random.Random(seed)
        self.admin = self._new_admin()
        self.workers, self.everyone = [], []
        compacted = {"cleanup.policy": "compact", "segment.ms": "10000"}
        # Each replica compacts by itself. Eager ones agree, so the checker sees what workers saw.
        compacted["min.cleanable.dirty.ratio"] = "0.03"
        written = [f"{mode}.{end}" for mode in MODES for end in ("labeled", "dead")]
        topics = [NewTopic(INPUT, PARTITIONS, 3, config=compacted)]
        topics += [NewTopic(topic, 2, 3) for topic in written]
        for created in self.admin.create_topics(topics).values():
            created.result()

    def hire(self):
        folder = self._folder / f"worker-{len(self.everyone)}"
        worker = Worker(self.cluster.proxied, folder, SETTINGS, rigged.program("slow"))
        self.workers.append(worker)
        self.everyone.append(worker)
        return worker

    def pick(self):
        """Take a worker off the list of those that must keep running."""
        return self.workers.pop(self.chance.randrange(len(self.workers)))

    def wait(self, condition, what):
        def met():
            for worker in self.workers:
                assert worker.process.poll() is None, f"a worker ended:\n{worker.log}"
            try:
                return condition()
            except KafkaException:
                self.admin = self._new_admin()
                return None

        return until(met, what, PATIENCE_SECONDS, every=0.4)

    def catch_up(self, *, new_partitions=False):
        """Wait until both groups have committed all that the input holds now.

        A partition that no worker has noticed yet counts only with `new_partitions`.
        """
        ends = self.wait(self._ends, "the input's ends")

        def passed(mode):
            done = self.commits(mode)
            return all(
                done.get(it, 0 if new_partitions else end) >= end for it, end in ends.items()
            )

        for worker in self.workers:
            self.wait(lambda: worker.log.count(": reading") >= len(MODES), "a worker")  # noqa: B023
        self.wait(lambda: all(map(passed, MODES)), "the workers to catch up")

    def partitions(self, topic):
        return list(self.admin.list_topics(topic, 30).topics[topic].partitions.values())

    def close(self):
        for worker in self.everyone:
            worker.kill()

    def _new_admin(self):
        return AdminClient({"bootstrap.servers": self.cluster.address, "log_level": 0})

    def _ends(self):
        asked = {TopicPartition(INPUT, it.id): OffsetSpec.latest() for it in self.partitions(INPUT)}
        ends = self.admin.list_offsets(asked, request_timeout=10)
        return {it.partition: end.result().offset for it, end in ends.items()}

    def commits(self, mode):
        group = [ConsumerGroupTopicPartitions(f"streamjury.{mode}")]
        # An old client goes on asking a broker that has ceased to coordinate the group.
        admin = self._new_admin()
        [found] = admin.list_consumer_group_offsets(group, request_timeout=10).values()
        commits = {it.partition: it.offset for it in found.result().topic_partitions}
        return dict.fromkeys(range(PARTITIONS), 0) | commits
