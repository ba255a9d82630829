"""When a write needs a commit first. test_late_writes.py shows whole workers."""

import asyncio
from types import SimpleNamespace

import pytest
from aiokafka import OffsetAndMetadata, TopicPartition
from aiokafka.errors import GroupAuthorizationFailedError

from streamjury.intake.readings import Refusal
from streamjury.outcomes import Labelled
from streamjury.settings import default_settings
from streamjury.stream.client.consumers import open_consumer
from streamjury.stream.client.permit import Permit
from streamjury.stream.delivery import lease
from streamjury.stream.delivery.ledger import Ledger
from streamjury.stream.delivery.outbox import Outbox
from streamjury.stream.wire.batch import Batch


@pytest.fixture
def group(monkeypatch):
    """With a session of ten seconds. Commits take the seconds in `delays`, and then none."""
    group = SimpleNamespace(steady=0, wall=0, commits=0, delays=[])
    monkeypatch.setattr(lease, "monotonic", lambda: group.steady)
    monkeypatch.setattr(lease, "time", lambda: group.wall)

    async def commit(_):
        await asyncio.sleep(0)
        group.commits += 1
        group.steady += group.delays.pop() if group.delays else 0

    async def write_to_three_brokers():
        await asyncio.gather(*(held.permit(ledger).obtain() for _ in range(3)))

    held = lease.Lease("tweets", commit, 10)
    ledger = Ledger(held.commit, asyncio.Lock())
    ledger.open({TopicPartition("raw", 0): OffsetAndMetadata(7, "open")})
    with asyncio.Runner() as runner:
        group.write = lambda: runner.run(write_to_three_brokers())
        yield group


@pytest.mark.parametrize(
    ("steady", "wall", "commits"),
    [(4, 4, 1), (6, 6, 2), (0, 3600, 2), (6, -3600, 2)],
    ids=["busy", "quiet", "the machine slept", "the clock was set back"],
)
def test_a_write_needs_a_commit_from_the_last_half_session(group, steady, wall, commits):
    group.write()
    group.steady, group.wall = steady, wall
    group.write()
    assert group.commits == commits


@pytest.mark.parametrize(("slow", "warnings"), [(1, 0), (3, 1)])
def test_slow_commits_permit_nothing_and_a_run_of_them_is_told_of(group, caplog, slow, warnings):
    group.delays = [6] * slow
    group.write()
    assert group.commits == slow + 1
    assert caplog.text.count("raise session_seconds") == warnings


def test_a_commit_s_fault_is_not_put_down_to_the_topic(embedded):
    tweets, settings = embedded.pipeline(), default_settings(embedded.address)
    tweets.input.send([b"one"], partition=0)
    pipeline = settings.pipelines["tweets"]

    async def refuse():
        raise GroupAuthorizationFailedError(tweets.group)

    async def deliver():
        async with open_consumer(settings, tweets.input.name) as consumer:
            consumer.assign([TopicPartition(tweets.input.name, 0)])
            [runs] = (await consumer.getmany(timeout_ms=60_000)).values()
        outbox = Outbox(settings, pipeline, Permit(refuse, 1))
        await outbox.start(dict.fromkeys([pipeline.output, pipeline.dead_letters], 10_000))
        try:
            await outbox.deliver(Batch.of(runs), Labelled.refused([Refusal("no_text", "")]))
        finally:
            await outbox.stop()

    with pytest.raises(GroupAuthorizationFailedError):
        asyncio.run(deliver())
