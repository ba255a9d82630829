"""A message that keeps ending the worker becomes a dead letter, and no other does."""

import asyncio
import random
from collections import deque
from contextlib import suppress
from types import SimpleNamespace
from typing import NamedTuple

from aiokafka import OffsetAndMetadata, TopicPartition
from hypothesis import given, settings
from hypothesis import strategies as st

from stream.faults import rigged
from stream.harness import answers, ids_in, tweet, until
from streamjury.intake.readings import Unavailable
from streamjury.stream.delivery.ledger import Ledger
from streamjury.stream.delivery.pace import Pace
from streamjury.stream.delivery.suspects import CRASHES_ALONE
from streamjury.stream.delivery.trial import Trial

MOST_CRASHES = 3 + CRASHES_ALONE


def test_only_the_message_that_kills_the_worker_is_blamed(kafka):
    tweets, bystanders = kafka.pipeline(settings='delivery = "exactly-once"'), kafka.pipeline()
    tweets.input.send([tweet(0), tweet(1), rigged.KILLS, tweet(3)], partition=0)
    # Slow, so that they are being labelled whenever the other pipeline ends the process.
    bystanders.input.send([rigged.DAWDLES] * 3, partition=0)

    def answered():
        return (tweets.committed(), bystanders.committed()) == (4, 3)

    for _ in range(MOST_CRASHES + 1):
        poisoned = rigged.program("poisoned")
        worker = kafka.worker(tweets, bystanders, settings="session_seconds = 2", program=poisoned)
        until(lambda: worker.process.poll() or answered(), "an end")  # noqa: B023
        if not worker.process.poll():
            break
    assert "partition 0, offset 2 keeps crashing" in worker.log
    [letter] = answers(tweets.dead.wait_for(1))
    assert (letter["reason"], letter["source"]["offset"]) == ("crashed", 2)
    tweets.output.wait_for(3)
    assert ids_in(tweets.output) == ["0", "1", "3"]
    until(lambda: len(set(ids_in(bystanders.output))) == 3, "a verdict for each bystander")
    assert not bystanders.dead.read()


class Death(BaseException):
    """Nothing is committed after it."""


class Run(NamedTuple):
    partition: TopicPartition
    start: int
    end: int

    @property
    def size(self):
        return self.end - self.start

    @property
    def records(self):
        return SimpleNamespace(offsets=[self.start], weight=0)

    def split(self, count):
        return self._replace(end=self.start + count), self._replace(start=self.start + count)


class World:
    """Workers, one after another, on a group that is a dict."""

    def __init__(self, length, poison, fault, seed):
        self.length, self.poison, self.fault = length, poison, fault
        self.chance = random.Random(seed)
        self.commits = {TopicPartition("raw", n): OffsetAndMetadata(0, "") for n in range(2)}
        self.convicted, self.crashes, self.writes = set(), 0, 0
        self.killed_in_delivery = self.store_down = 0.0

    def finish(self):
        async def lives():
            while any(commit.offset < self.length for commit in self.commits.values()):
                with suppress(Death):
                    await self._life()

        asyncio.run(lives())

    async def _life(self):
        ledger = Ledger(self._write, asyncio.Lock())
        ledger.open(dict(self.commits))
        await ledger.commit()
        tenure = SimpleNamespace(
            ledger=ledger, hand=SimpleNamespace(reach=lambda _: asyncio.sleep(0))
        )
        trial, pace = Trial("tweets", self._attempt, []), Pace("tweets")
        waiting = deque(Run(it, at, self.length) for it, at in ledger.answered.items())
        waiting = deque(run for run in waiting if run.size)
        with suppress(IndexError, Unavailable):
            while waiting:
                batch = SimpleNamespace(runs=pace.take(waiting, ledger.suspects.most(waiting[0])))
                if await trial.label(tenure, batch):
                    self.convicted |= {(run.partition.partition, run.start) for run in batch.runs}
                self._perhaps(self.killed_in_delivery, Death)
                ledger.acknowledge(batch)
                pace.labelled(0)
        ledger.leaving = True
        await ledger.commit()

    async def _write(self, commits):
        self.writes += 1
        self.commits |= commits

    async def _attempt(self, batch):
        for partition, offset in self.poison:
            for run in batch.runs:
                if run.partition.partition == partition and run.start <= offset < run.end:
                    self.crashes += 1
                    raise self.fault
        self._perhaps(self.store_down, Unavailable)

    def _perhaps(self, chance, fault):
        if self.chance.random() < chance:
            raise fault


places = st.sets(st.tuples(st.integers(0, 1), st.integers(0, 19_999)), max_size=3)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(places, st.sampled_from([Death, IndexError]))
def test_each_poison_is_found_in_a_few_crashes(poison, fault):
    world = World(20_000, poison, fault, 0)
    world.finish()
    assert world.convicted == poison
    assert CRASHES_ALONE * len(poison) <= world.crashes <= MOST_CRASHES * len(poison)
    assert {commit.metadata for commit in world.commits.values()} == {""}


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.sets(st.tuples(st.integers(0, 1), st.integers(0, 99)), max_size=2), st.integers(0, 999))
def test_deaths_in_delivery_and_a_store_that_is_down_convict_no_one(poison, seed):
    world = World(100, poison, Death, seed)
    world.killed_in_delivery, world.store_down = 0.7, 0.3
    world.finish()
    assert world.convicted == poison


def test_a_worker_that_follows_no_crash_commits_no_notes():
    world = World(20_000, set(), Death, 0)
    world.finish()
    assert world.writes == len(["on joining", "on leaving"])
