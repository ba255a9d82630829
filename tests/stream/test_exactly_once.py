"""What is particular to transactions. The fault suite holds them against everything else."""

from stream.faults.checker import check
from stream.faults.rigged import program
from stream.harness import answers, ids_in, tweet, until

ONCE = 'delivery = "exactly-once"'


def test_a_lower_limit_and_a_fenced_producer_repeat_and_recount_nothing(kafka):
    tweets = kafka.pipeline(settings=ONCE)
    overruled = 'delivery = "at-least-once"'
    worker = kafka.worker(tweets, settings=overruled, program=program("aborting"))
    worker.wait_until_ready()
    messages = [{"value": tweet(n), "key": b"%d" % n} for n in range(3000)]
    tweets.input.send([*messages[:1000], '{"id": "no text"}'])
    tweets.output.wait_for(1000)

    tweets.output.configure(max_message_bytes=30_000)
    tweets.input.send(messages[1000:2000], partition=0)
    worker.wait_for_log("so batches are now half that")
    tweets.output.wait_for(2000)

    setbacks = worker.log.count("going back to the last commit")
    usurper = tweets.input.producer(**{"transactional.id": f"{tweets.group}-{tweets.input.name}-1"})
    usurper.init_transactions()
    tweets.input.send(messages[2000:])
    until(lambda: tweets.committed() == 3001, "the last commit")
    assert worker.log.count("going back to the last commit") > setbacks

    # The commit that follows this delivery is refused, so its verdict is aborted and made anew.
    (worker.folder / "abort").touch()
    tweets.input.send([tweet(3000, text="I hate this awful day")])
    until(lambda: tweets.committed() == 3002, "the commit after the abort")
    assert "the test refused the commit" in worker.log
    assert until(lambda: worker.metric("verdicts_total", label="N"), "its count") == 1
    assert worker.stop() == 0
    found = check(kafka.address, *(topic.name for topic in tweets.topics))
    assert str(found) == "3,002 messages: 0 lost, 0 repeated, 0 wrong, 0 out of order"


def test_a_batch_that_is_partly_refused_shows_nothing_and_holds_no_reader_up(kafka):
    tweets = kafka.pipeline()
    # Verdicts are sent first. A compacted topic then refuses the dead letter, which has no key.
    tweets.dead.create(cleanup_policy="compact")
    tweets.input.send([tweet(1), '{"id": "no text"}'], partition=0)
    worker = kafka.worker(tweets, settings=ONCE)
    assert worker.process.wait(120) == 1
    assert f"streamjury: The topic {tweets.dead.name} refused a batch" in worker.log
    tweets.output.send(['{"id": "later"}'], partition=0)
    until(tweets.output.read, "the transaction's abort", seconds=45)
    assert ids_in(tweets.output) == ["later"]
    assert tweets.output.read()[0].offset() > 0
    assert tweets.committed() == 0
    assert not answers(tweets.dead.read())


def test_the_embedded_broker_is_refused_in_one_line(embedded):
    worker = embedded.worker(embedded.pipeline(settings=ONCE))
    assert worker.process.wait(120) == 1
    assert "cannot deliver exactly once" in worker.log.splitlines()[-1]
    assert '  File "' not in worker.log
