"""What holds on every broker. Each test runs on the embedded one and on Apache Kafka."""

import json
import random
import time
from base64 import b64decode
from collections import defaultdict

from aiokafka.partitioner import murmur2

from stream.harness import PARTITIONS, answers, feeding, ids_in, tweet, until, validator

DELETE = json.dumps({"delete": {"status": {"id_str": "77"}}})


def test_verdicts_keep_key_timestamp_and_order(rig):
    tweets, now = rig.pipeline(), int(time.time() * 1000)
    sent = [
        {
            "value": tweet(n),
            "key": b"user-%d" % (n % 37) if n % 3 else None,
            "partition": n % PARTITIONS,
            "timestamp": now - n,
        }
        for n in range(3000)
    ]
    tweets.input.send(sent)
    worker = rig.worker(tweets)
    offsets = defaultdict(list)
    for message in tweets.output.wait_for(len(sent)):
        verdict = json.loads(message.value())
        number = int(verdict["id"])
        key, partition = sent[number]["key"], sent[number]["partition"]
        assert (message.key(), message.timestamp()[1]) == (key, now - number)
        assert message.partition() == (
            (murmur2(key) & 0x7FFFFFFF) % PARTITIONS if key else partition
        )
        source = {
            "topic": tweets.input.name,
            "partition": partition,
            "offset": number // PARTITIONS,
        }
        assert verdict["source"] == source
        offsets[partition, message.partition()].append(source["offset"])
    assert all(found == sorted(found) for found in offsets.values())
    assert worker.stop() == 0
    assert tweets.committed() == len(tweets.output.read()) == len(sent)


def test_every_message_ends_as_a_verdict_a_dead_letter_or_a_notice(rig):
    tweets = rig.pipeline(settings='explain = true\nfields.keep = ["user"]')
    documents = rig.pipeline("documents")
    broken = {
        "value": b"\x00\xff\x00secret",
        "key": b"\xff",
        "headers": [("trace", b"\x01"), ("x", None)],
    }
    good = [tweet(1, user="ana"), "plain words are a tweet too", tweet(3, lang="ja")]
    tweets.input.send([good[0], broken, DELETE, good[1], {"value": None, "key": b"k"}, good[2]])
    documents.input.send(['{"title": "Rainfall by county"}', b"%PDF-1.7 cut short", "<a>Roads</a>"])
    worker = rig.worker(tweets, documents)

    verdicts = answers(tweets.output.wait_for(3) + documents.output.wait_for(2))
    letters = answers(tweets.dead.wait_for(1) + documents.dead.wait_for(1))
    for verdict in verdicts:
        validator("verdict").validate(verdict)
    for letter in letters:
        validator("dead-letter").validate(letter)
    by_id = {verdict["id"]: verdict for verdict in verdicts}
    assert by_id["1"]["user"] == "ana" and by_id["1"]["members"] and by_id["1"]["evidence"]
    assert by_id["3"]["uncertain"] is True
    assert {verdict.get("format") for verdict in verdicts} == {None, "json", "xml"}
    assert b64decode(letters[0]["value"]) == broken["value"]
    assert b64decode(letters[0]["key"]) == tweets.dead.read()[0].key() == broken["key"]
    assert letters[0]["headers"] == [
        {"name": "trace", "value": "AQ=="},
        {"name": "x", "value": None},
    ]
    assert letters[1]["reason"] == "corrupt"

    until(lambda: (tweets.committed(), documents.committed()) == (6, 3), "the commits")
    mine = {"pipeline": tweets.name}
    for outcome, expected in {"verdict": 3, "dead_letter": 1, "notice": 2}.items():
        assert worker.metric("messages_total", outcome=outcome, **mine) == expected
    assert worker.metric("verdicts_total", **mine) == 3
    assert worker.metric("latency_seconds_count", **mine) == 3
    assert worker.metric("notices_total", kind="delete") == 1
    assert worker.metric("dead_letters_total", reason="corrupt", pipeline=documents.name) == 1
    assert worker.metric("model_info", model=by_id["1"]["model"]) == 1
    for stage in ("read", "score", "write", "deliver"):
        assert worker.metric("stage_seconds_sum", stage=stage, **mine) > 0
    assert "secret" not in worker.log and "plain words" not in worker.log


def test_deletes_can_be_forwarded_as_tombstones(rig):
    tweets = rig.pipeline(settings="forward_deletes = true")
    posts = [{"value": tweet(77), "key": b"77"}, DELETE, {"value": None, "key": b"77"}]
    tweets.input.send([*posts, {"value": None}, {"value": tweet(77), "key": b"77"}], partition=0)
    rig.worker(tweets)
    found = [(message.key(), message.value() is None) for message in tweets.output.wait_for(4)]
    assert found == [(b"77", False), (b"77", True), (b"77", True), (b"77", False)]
    until(lambda: tweets.committed() == 5, "the commit")


def test_the_dead_letter_of_a_message_near_the_size_limit_arrives(rig):
    documents = rig.pipeline("documents")
    large = b"%PDF-1.7\n" + random.Random(1).randbytes(1_040_000)
    documents.input.send([large], partition=2)
    rig.worker(documents)
    [letter] = answers(documents.dead.wait_for(1))
    validator("dead-letter").validate(letter)
    assert letter["source"] == {"topic": documents.input.name, "partition": 2, "offset": 0}
    # Where the worker creates the topic it leaves room. The embedded broker makes its own.
    assert (
        b64decode(letter["value"]) == large if rig.creates_topics else "value" in letter["omitted"]
    )


def test_sigterm_commits_exactly_what_was_delivered(rig):
    tweets = rig.pipeline()
    tweets.input.send(map(tweet, range(30_000)))
    with feeding(tweets.input):
        worker = rig.worker(tweets)
        until(lambda: worker.metric("messages_total"), "a first batch")
        assert worker.stop() == 0
    committed = tweets.committed()
    assert len(tweets.output.wait_for(committed)) == committed > 0


def test_kill_9_at_random_moments_loses_nothing(rig):
    tweets, chance = rig.pipeline(), random.Random(9)
    with feeding(tweets.input) as sent:
        for _ in range(3):
            worker = rig.worker(tweets, settings="session_seconds = 3")
            until(lambda: worker.metric("messages_total"), "a first batch")  # noqa: B023
            time.sleep(chance.random() ** 2)
            worker.kill()
    rig.worker(tweets, settings="session_seconds = 3")
    until(lambda: tweets.committed() == len(sent), "the last commit")
    until(lambda: set(ids_in(tweets.output)) == set(sent), "a verdict for every tweet")
    assert len({message.value() for message in tweets.output.read()}) == len(sent)
