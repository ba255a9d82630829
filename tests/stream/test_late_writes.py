"""A worker that comes back with a batch in hand, after its group has moved on without it."""

import json
import signal
import sys
from contextlib import closing, contextmanager

import pytest

from stream.apache_kafka import apache_kafka
from stream.faults import rigged
from stream.faults.cluster import PROTOCOLS
from stream.faults.proxy import Proxy
from stream.harness import Rig, tweet, until
from stream.ports import free_port


@pytest.fixture(scope="module")
def proxied_node(java):
    """Gives the address that leads straight to it, the one through the proxy, and the proxy."""
    with closing(Proxy()) as proxy:
        ports = {"PLAINTEXT": free_port(), "PROXIED": free_port()}
        plain = f"127.0.0.1:{ports['PLAINTEXT']}"
        front = f"127.0.0.1:{proxy.route(ports['PROXIED'])}"
        advertised = {"advertised.listeners": f"PLAINTEXT://{plain},PROXIED://{front}"}
        with apache_kafka(PROTOCOLS | advertised, listeners=ports):
            yield plain, front, proxy


@pytest.fixture
def rigs(proxied_node, tmp_path):
    plain, front, proxy = proxied_node
    with (
        closing(Rig(plain, tmp_path / "near", creates_topics=True)) as near,
        closing(Rig(front, tmp_path / "far", creates_topics=True)) as far,
    ):
        yield near, far, proxy


@contextmanager
def frozen(worker, _):
    worker.process.send_signal(signal.SIGSTOP)
    (worker.folder / rigged.HOLD).unlink()
    yield
    worker.process.send_signal(signal.SIGCONT)


@contextmanager
def cut_off(worker, proxy):
    """Its write leaves in good time and is lost, so its client would send it again."""
    with proxy.silence():
        (worker.folder / rigged.HOLD).unlink()
        yield


@contextmanager
def losing_packets(worker, proxy):
    """The same, where it is TCP that would send it again."""
    if sys.platform != "linux":
        pytest.skip("only Linux can drop the packets, or give up on them")
    with proxy.packets_lost():
        (worker.folder / rigged.HOLD).unlink()
        yield


@pytest.mark.parametrize(
    ("absence", "successor_stays"),
    [(frozen, True), (frozen, False), (cut_off, False), (losing_packets, True)],
)
def test_a_deleted_post_s_verdict_does_not_come_back(rigs, absence, successor_stays):
    near, far, proxy = rigs
    tweets = near.pipeline(settings="forward_deletes = true")
    late = far.worker(tweets, settings="session_seconds = 4", program=rigged.program())
    tweets.input.send([tweet(1)], key="post", partition=0)
    until(lambda: tweets.committed() == 1, "the first commit")
    (late.folder / rigged.HOLD).touch()
    tweets.input.send([tweet(2)], key="post", partition=0)
    until((late.folder / rigged.HELD).exists, "the next batch")

    with absence(late, proxy):
        tweets.input.send([None], key="post", partition=0)
        successor = near.worker(tweets)
        until(lambda: tweets.committed() == 3, "the successor's commit")
        if not successor_stays:
            assert successor.stop() == 0
        tenures = late.log.count(": reading")

    until(lambda: late.log.count(": reading") > tenures, "the first worker to join again")
    tweets.input.send([tweet(3)], key="post", partition=0)
    until(lambda: "3" in ids_in(tweets.output), "the last verdict")
    assert ids_in(tweets.output) == ["1", "2", None, "3"]
    assert "the group is rebalancing, or has moved on without this worker" in late.log


def ids_in(topic):
    """A tombstone has none."""
    return [it.value() and json.loads(it.value())["id"] for it in topic.read()]
