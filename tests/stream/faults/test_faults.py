"""The short form of `make soak`, and proof that its checker can fail."""

import json

import pytest

from stream.faults import rigged
from stream.faults.checker import check, compare
from stream.faults.faults import HARSH
from stream.faults.soak import soak
from stream.harness import tweet, until


@pytest.mark.timeout(900)
def test_no_fault_loses_a_message_or_repeats_one_exactly_once(java, tmp_path):
    assert soak(tmp_path, HARSH, messages=5000, rate=400, seed=1) == []


def test_the_checker_finds_what_a_worker_loses_by_committing_too_early(kafka):
    tweets = kafka.pipeline()
    tweets.input.send(map(tweet, range(100)), partition=0)
    hasty = kafka.worker(tweets, settings="session_seconds = 2", program=rigged.program("hasty"))
    until(lambda: tweets.committed() == len(tweets.output.read()) == 100, "the first tweets")
    (hasty.folder / rigged.HOLD).touch()
    tweets.input.send([tweet(100)], partition=0)
    until((hasty.folder / rigged.HELD).exists, "the next batch")
    hasty.kill()
    tweets.input.send([tweet(101)], partition=0)
    kafka.worker(tweets)
    until(lambda: tweets.committed() == 102, "the last commit")
    found = check(kafka.address, *(topic.name for topic in tweets.topics))
    assert (found.messages, found.lost) == (102, [(0, 100)])


def answer(offset, id=None, key=None):
    value = {"id": str(id or offset), "source": {"partition": 0, "offset": offset}}
    return 0, None, key or b"%d" % offset, json.dumps(value)


@pytest.mark.parametrize(
    ("verdicts", "dead_letters", "faults"),
    [
        ([answer(1), answer(2)], [answer(3)], {}),
        ([answer(0, key=b"1"), answer(1), answer(2)], [answer(3)], {}),
        ([answer(1)], [], {"lost": [2, 3]}),
        ([answer(1), answer(2), answer(1)], [answer(3), answer(3)], {"repeated": [1, 3]}),
        ([answer(2), answer(1)], [answer(3)], {"out_of_order": [1]}),
        ([answer(1, id=7), answer(2, key=b"1"), answer(3)], [], {"wrong": [1, 2, 3]}),
        ([answer(1), answer(4), answer(5)], [answer(2), answer(3)], {"wrong": [4, 5, 2]}),
    ],
)
def test_the_checker_tells_each_kind_of_fault(verdicts, dead_letters, faults):
    values = {1: tweet(1), 2: tweet(2), 3: '{"id": "3"}', 4: '{"delete": {}}'}
    messages = [(0, offset, b"%d" % offset, value) for offset, value in values.items()]
    found = vars(compare(messages, verdicts, dead_letters))
    assert found.pop("messages") == 4
    assert {name: [it for _, it in places] for name, places in found.items() if places} == faults
