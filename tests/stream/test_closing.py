"""A client may be given up at any moment, and then leaves no connection, task or error behind."""

import asyncio
import gc
import selectors
from contextlib import asynccontextmanager
from functools import partial
from itertools import count

import confluent_kafka
import pytest
from aiokafka import TopicPartition

from streamjury.settings import default_settings
from streamjury.stream.chores.messages import open_producer
from streamjury.stream.client import closing
from streamjury.stream.client.consumers import open_consumer
from streamjury.stream.client.producer import Producer
from streamjury.stream.client.topics import find_partitions
from streamjury.stream.delivery.tenure import Tenure
from streamjury.stream.waiting import first_of


class Turns(selectors.DefaultSelector):
    """Counts the turns of an event loop, and sets `cue` at one of them."""

    def __init__(self, turn):
        super().__init__()
        self._left, self.cue = turn, asyncio.Event()
        self.counting = False

    def select(self, timeout=None):
        self._left -= self.counting
        if self._left or self.cue.is_set():
            return super().select(timeout)
        self.cue.set()
        return []

    async def wait(self):
        self.counting = True
        await self.cue.wait()


def remains(scene, selector=None):
    """What is still running, or is reported to the loop, soon after `scene`."""
    reports = []
    with asyncio.Runner(loop_factory=partial(asyncio.SelectorEventLoop, selector)) as runner:
        runner.get_loop().set_exception_handler(lambda _, report: reports.append(report["message"]))
        runner.run(scene)
        runner.run(asyncio.sleep(0.01))
        if tasks := asyncio.all_tasks(runner.get_loop()):
            _, tasks = runner.run(asyncio.wait(tasks, timeout=5))
        gc.collect()
        return reports + [task.get_coro().__qualname__ for task in tasks]


def at_every_turn(scene):
    """`scene(cue)` gives its client up when `cue` returns, which is one turn later each time."""
    for turn in count(1):
        turns = Turns(turn)
        assert remains(scene(turns.wait), turns) == [], f"at turn {turn}"
        if not turns.cue.is_set():
            break
    return turn


@pytest.fixture(autouse=True)
def _quick_collections():
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.mark.parametrize("delivery", ["at-least-once", "exactly-once"])
def test_a_rebalance_may_come_while_partitions_are_being_taken_up(kafka, delivery):
    tweets = kafka.pipeline()
    settings = default_settings(kafka.address)
    own = {"input": tweets.input.name, "group": tweets.group, "delivery": delivery}
    pipeline = settings.pipelines["tweets"].model_copy(update=own)
    partitions = {TopicPartition(pipeline.input, 0)}

    async def at_work(tenure):
        while not tenure.working:
            await asyncio.sleep(0.01)

    async def scene(cue):
        async with open_consumer(settings, pipeline.input, group_id=pipeline.group) as consumer:
            consumer.assign(partitions)
            tenure = Tenure(settings, pipeline, consumer, partitions)
            keeping = asyncio.create_task(tenure.keep({pipeline.input: 1000}))
            await first_of(cue(), at_work(tenure))
            assert await tenure.end()
            await keeping

    assert at_every_turn(scene) > 20


async def read(settings, topic):
    async with open_consumer(settings, topic) as consumer:
        consumer.assign([TopicPartition(topic, 0)])
        await consumer.getmany(timeout_ms=60_000)


async def write(settings, topic):
    async with open_producer(settings) as producer:
        await producer.send_and_wait(topic, b"more")


@pytest.mark.parametrize("chore", [read, write, find_partitions])
def test_a_chore_may_be_cancelled(kafka, chore):
    topic, settings = kafka.pipeline().input, default_settings(kafka.address)
    topic.send([b"one"], partition=0)
    assert at_every_turn(lambda cue: first_of(cue(), chore(settings, topic.name))) > 10


def test_a_commit_that_hangs_ends_with_its_consumer(embedded):
    tweets = embedded.pipeline()
    tweets.input.send([b"one"])
    settings, partition = default_settings(embedded.address), TopicPartition(tweets.input.name, 0)

    async def scene():
        async with open_consumer(settings, partition.topic, group_id=tweets.group) as consumer:
            consumer.assign([partition])
            await consumer.position(partition)
            consumer._coordinator._send_req = lambda _: asyncio.sleep(60)
            await first_of(consumer.commit({partition: 1}), asyncio.sleep(0.1))

    assert remains(scene()) == []


@asynccontextmanager
async def worker_s_producer(settings):
    producer = Producer(settings)
    await producer.start()
    yield producer
    await producer.discard()


@pytest.mark.parametrize("cancelled", [False, True])
@pytest.mark.parametrize("opened", [worker_s_producer, open_producer])
def test_brokers_may_outwait_a_producer_s_end(monkeypatch, opened, cancelled):
    monkeypatch.setattr(closing, "CLOSE_SECONDS", 0.02)
    slow = {"test.mock.num.brokers": 3, "test.mock.broker.rtt": 100, "log_level": 0}

    async def send(address, leaving):
        async with opened(default_settings(address)) as producer:
            for partition in await producer.partitions_for("slow"):
                await producer.send("slow", b"given up", partition=partition)
            await asyncio.sleep(0.01)
            leaving.set()

    async def scene(address):
        leaving = asyncio.Event()
        await first_of(send(address, leaving), *[leaving.wait()] if cancelled else [])

    with confluent_kafka.Producer(slow) as owner:
        broker, *_ = owner.list_topics(timeout=30).brokers.values()
        assert remains(scene(f"{broker.host}:{broker.port}")) == []
