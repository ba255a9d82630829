"""Delivery where the embedded broker is no witness: limits, transactions, compaction, groups."""

import gzip
import json
from datetime import datetime

import psutil
import pytest

from stream.harness import Topic, answers, command, feeding, ids_in, tweet, until, validator


def test_aborted_messages_get_no_verdict_and_offsets_pass_the_markers(kafka):
    tweets = kafka.pipeline()
    producer = tweets.input.producer(**{"transactional.id": tweets.name})
    producer.init_transactions()
    for numbers, commit in (((1, 2), True), ((3, 4), False), ((5,), True), ((6,), False)):
        producer.begin_transaction()
        for number in numbers:
            producer.produce(tweets.input.name, tweet(number), partition=0)
        producer.flush()
        producer.commit_transaction() if commit else producer.abort_transaction()
    kafka.worker(tweets)
    until(lambda: tweets.committed() == 6 + 4, "a commit past six tweets and four markers")
    tweets.output.wait_for(3)
    assert ids_in(tweets.output) == ["1", "2", "5"]


def test_offsets_advance_over_a_compacted_topic(kafka):
    tweets = kafka.pipeline(create=False)
    tweets.input.create(1, cleanup_policy="compact", segment_ms=1, min_cleanable_dirty_ratio=0)
    tweets.input.send({"value": tweet(n), "key": b"%d" % (n % 10)} for n in range(1000))
    total = 1000

    def compacted():
        nonlocal total
        tweets.input.send([{"value": tweet(total), "key": b"%d" % total}])
        total += 1
        copy = Topic(kafka.address, tweets.input.name)
        first = copy.wait_for(1)[0].offset()
        copy.close()
        return first == 990

    until(compacted, "the log cleaner")
    tweets.output.create(1)
    kafka.worker(tweets)
    until(lambda: tweets.committed() == total, "the commit")
    tweets.output.wait_for(total - 990)
    assert ids_in(tweets.output) == [str(number) for number in range(990, total)]


def test_a_rejected_produce_commits_nothing(kafka):
    tweets = kafka.pipeline()
    # A compacted topic refuses a record that has no key.
    tweets.output.create(cleanup_policy="compact")
    tweets.input.send(map(tweet, range(100)))
    worker = kafka.worker(tweets)
    assert worker.process.wait(120) == 1
    assert f"streamjury: The topic {tweets.output.name} refused a batch" in worker.log
    assert '  File "' not in worker.log
    assert tweets.committed() == 0


def test_what_is_too_large_for_its_topic_neither_loses_nor_blocks_its_batch(kafka):
    tweets = kafka.pipeline(settings='fields.keep = ["note"]')
    tweets.output.create(max_message_bytes=20_000)
    tweets.dead.create(max_message_bytes=20_000)
    notes = {500: "x" * 30_000, 1500: "x" * 10_000}
    tweets.input.send([tweet(n, note=notes.get(n, "")) for n in range(1000)], partition=0)
    worker = kafka.worker(tweets)
    until(lambda: tweets.committed() == 1000, "the commit")
    tweets.output.wait_for(999)
    assert ids_in(tweets.output) == [str(n) for n in range(1000) if n != 500]
    assert worker.metric("verdicts_total") == 999

    # The limit now falls behind the worker's back.
    tweets.output.configure(max_message_bytes=5000)
    tweets.input.send([tweet(n, note=notes.get(n, "")) for n in range(1000, 2000)], partition=0)
    expected = {str(n) for n in range(2000) if n not in notes}
    until(lambda: set(ids_in(tweets.output)) == expected, "the other verdicts")
    letters = answers(tweets.dead.wait_for(2))
    found = [(it["reason"], it["source"]["offset"], it.get("omitted")) for it in letters]
    assert found == [("too_large", 500, ["value"]), ("too_large", 1500, None)]


def test_workers_that_join_and_leave_repeat_no_verdict(kafka):
    tweets = kafka.pipeline()
    with feeding(tweets.input) as sent:
        first = kafka.worker(tweets).wait_until_ready()
        second = kafka.worker(tweets)
        until(lambda: second.metric("messages_total"), "the second worker's first batch")
        assert first.stop() == 0
        second.wait_for_log(r"partitions \[0, 1, 2, 3\]")
    until(lambda: tweets.committed() == len(sent), "the last commit")
    tweets.output.wait_for(len(sent))
    assert sorted(ids_in(tweets.output)) == sorted(sent)


def test_after_kill_9_the_group_takes_a_new_worker_within_its_session(kafka):
    tweets = kafka.pipeline()
    kafka.worker(tweets).wait_until_ready().kill()
    tweets.input.send([tweet(1)])
    worker = kafka.worker(tweets)
    tweets.output.wait_for(1)
    # Timed from when its models are loaded, which is all that a busy machine slows down.
    loaded, joined = (
        datetime.fromisoformat(worker.wait_for_log(rf"(.*) INFO .*{event}")[1])
        for event in ("Metrics are at", "reading")
    )
    assert (joined - loaded).total_seconds() < 15


def test_a_broker_that_restarts_is_reported_and_waited_for(kafka, kafka_node):
    tweets = kafka.pipeline()
    worker = kafka.worker(tweets).wait_until_ready()
    kafka_node.stop()
    try:
        worker.wait_for_log("Kafka does not answer")
        assert worker.get("/readyz")[0] == 503
    finally:
        kafka_node.start()
    tweets.input.send(map(tweet, range(100)))
    until(lambda: len(set(ids_in(tweets.output))) == 100, "the verdicts")
    worker.wait_until_ready()
    assert '  File "' not in worker.log


def test_memory_is_flat_on_a_compressed_backlog_of_large_documents(kafka):
    documents = kafka.pipeline("documents", "limits.characters = 2000")
    text = ("Rainfall and river levels by county. " * 5000)[:175_000]
    producer = documents.input.producer(**{"compression.type": "zstd"})
    for _ in range(3000):
        producer.produce(documents.input.name, text)
    assert producer.flush(120) == 0
    worker = kafka.worker(documents)
    worker.wait_for_log("Metrics are at")
    process = psutil.Process(worker.process.pid)
    sizes = [process.memory_info().rss]

    def drained():
        sizes.append(process.memory_info().rss)
        return worker.metric("messages_total", outcome="verdict") == 3000

    until(drained, "the backlog of 525 MB", seconds=240)
    assert max(sizes) - sizes[0] < 100 << 20


def test_a_topic_that_cannot_be_created_is_named(kafka):
    tweets = kafka.pipeline(create=False)
    # Kafka takes a dot and an underscore for the same character.
    Topic(kafka.address, tweets.output.name.replace(".", "_")).create()
    worker = kafka.worker(tweets)
    assert worker.process.wait(120) == 1
    assert f"streamjury: The topic {tweets.output.name} is missing" in worker.log


@pytest.mark.parametrize("kind", ["tweets", "documents"])
def test_kafka_gives_the_verdicts_of_classify(kafka, shared, tmp_path, kind):
    if kind == "tweets":
        corpus = shared / "data/corpora/tweeteval_sentiment/test.jsonl.gz"
        files = [tmp_path / "tweets.jsonl"]
        files[0].write_bytes(gzip.decompress(corpus.read_bytes()))
        values = files[0].read_bytes().splitlines()
        assert len(values) == 12_284
    else:
        files = sorted((shared / "data/documents").glob("*/*"))
        values = [file.read_bytes() for file in files]
    pipeline = kafka.pipeline(kind, create=False)
    kafka.worker(pipeline).wait_until_ready()
    pipeline.input.send(values, partition=0)
    expected = list(map(json.loads, command("classify", kind, *files).stdout.splitlines()))
    assert len(expected) == len(values)
    until(lambda: len(pipeline.output.read() + pipeline.dead.read()) == len(values), "the answers")
    found = answers(pipeline.output.read() + pipeline.dead.read())
    found.sort(key=lambda answer: answer["source"]["offset"])
    same = ["label", "confidence", "scores", "model", "uncertain", "format", "truncated", "reason"]
    same += ["id"] * (kind == "tweets")
    for ours, theirs in zip(found, expected, strict=True):
        assert list(map(ours.get, same)) == list(map(theirs.get, same))
    verdict = validator("verdict")
    for answer in found[:200] + expected[:200]:
        if "label" in answer:
            verdict.validate(answer)
