"""Each fault happens, is seen to have had its effect, and is put right before it returns."""

import json
import signal
import time
from contextlib import contextmanager
from uuid import uuid4

from confluent_kafka.admin import NewPartitions

from stream.faults.proxy import END_TRANSACTION, OFFSET_COMMIT, PRODUCE
from stream.faults.rigged import HELD, HOLD
from stream.faults.scene import INPUT, MODES, SESSION_SECONDS
from stream.harness import Topic


def partitions_added(scene):
    count = len(scene.partitions(INPUT)) + 1
    scene.admin.create_partitions([NewPartitions(INPUT, count)])[INPUT].result()


def worker_joins_and_another_leaves(scene):
    leaving = scene.pick()
    scene.hire()
    scene.catch_up()
    assert leaving.stop() == 0, leaving.log


def graceful_restart(scene):
    worker = scene.pick()
    assert worker.stop() == 0, worker.log
    scene.hire()


def kill_9(scene):
    scene.pick().kill()
    scene.hire()


def sigstop(scene):
    """The worker wakes with batches in hand, after the others have taken its partitions."""
    worker = scene.pick()
    worker.process.send_signal(signal.SIGSTOP)
    time.sleep(SESSION_SECONDS + 0.5)
    scene.catch_up()
    with _rejoining(scene, worker):
        worker.process.send_signal(signal.SIGCONT)


def broker_restart(scene):
    node = scene.chance.choice(list(scene.cluster.nodes.values()))
    node.process.terminate()
    node.process.wait(240)
    _bring_back(scene, node)


def leader_lost(scene):
    """The workers must go on while it is down. Each broker also coordinates transactions."""
    topic = scene.chance.choice([INPUT, "exactly-once.labeled", "__consumer_offsets"])
    node = scene.cluster.nodes[scene.chance.choice(scene.partitions(topic)).leader]
    node.stop()
    scene.catch_up()
    _bring_back(scene, node)


def connections_cut(scene):
    scene.proxy.cut()


def replies_lost(scene):
    """The broker does what it was asked, and the connection is cut before the worker hears so."""
    scene.proxy.lose.update((PRODUCE, OFFSET_COMMIT, END_TRANSACTION))
    scene.wait(lambda: not scene.proxy.lose, "the replies to be lost")


def network_silent(scene):
    """For longer than a session, so that the group gives up every worker."""
    with scene.proxy.silence():
        time.sleep(SESSION_SECONDS + 1)


def produce_rejected(scene):
    """An answer has its message's timestamp, and a topic comes to refuse old ones."""
    end, field = scene.chance.choice([("labeled", "text"), ("dead", "words")])
    topic = Topic(scene.cluster.address, f"{scene.chance.choice(MODES)}.{end}")
    topic.configure(message_timestamp_before_max_ms=86_400_000)
    workers, scene.workers = scene.workers, []
    input = Topic(scene.cluster.address, INPUT)

    def ended():
        id = uuid4().hex
        old = json.dumps({"id": id, field: "the good old days"})
        input.send([old], key=id, timestamp=1, partition=0)
        return all(worker.process.poll() is not None for worker in workers)

    scene.wait(ended, "the workers to end")
    for worker in workers:
        assert worker.process.returncode == 1, worker.log
        assert f"streamjury: The topic {topic.name} refused a batch" in worker.log
    topic.configure(message_timestamp_before_max_ms=2**62)
    for _ in workers:
        scene.hire()


def commit_refused(scene):
    scene.proxy.spoil.update((OFFSET_COMMIT, END_TRANSACTION))
    scene.wait(lambda: not scene.proxy.spoil, "the commits to be refused")


def slow_batch(scene):
    """Slower than a session, which is where other consumers have their poll interval."""
    worker = _hold(scene)
    time.sleep(SESSION_SECONDS + 1)
    (worker.folder / HOLD).unlink()
    scene.workers.append(worker)


def slow_batch_in_a_rebalance(scene):
    """The batch outlasts `drain_seconds`, and ends when its partitions have a new owner."""
    worker, leaving = _hold(scene), scene.pick()
    with _rejoining(scene, worker):
        scene.hire()
    (worker.folder / HOLD).unlink()
    leaving.stop()


GRACEFUL = [partitions_added, worker_joins_and_another_leaves, graceful_restart]
HARSH = [kill_9, sigstop, broker_restart, leader_lost, connections_cut, replies_lost]
HARSH += [produce_rejected, commit_refused, slow_batch]
LENGTHY = [network_silent, slow_batch_in_a_rebalance]


def _hold(scene):
    worker = scene.pick()
    (worker.folder / HELD).unlink(missing_ok=True)
    (worker.folder / HOLD).touch()
    scene.wait((worker.folder / HELD).exists, "a batch to be held up")
    return worker


@contextmanager
def _rejoining(scene, worker):
    before = worker.log.count(": reading")
    yield
    scene.workers.append(worker)
    scene.wait(lambda: worker.log.count(": reading") >= before + len(MODES), "it to rejoin")


def _bring_back(scene, node):
    def in_sync():
        topics = scene.admin.list_topics(timeout=30).topics.values()
        return all(len(it.isrs) == 3 for topic in topics for it in topic.partitions.values())

    node.start()
    scene.wait(in_sync, "the broker to catch up")
