"""`lag` and `relabel`."""

import asyncio
import time
from contextlib import closing
from datetime import UTC, datetime

import pytest
import typer
from confluent_kafka import Consumer, TopicPartition

from small_models import small_model
from stream.commands import commands_for, json_lines
from stream.harness import answers, command, feeding, tweet, until
from streamjury.cli.kafka_options import milliseconds
from streamjury.errors import SettingsError
from streamjury.settings import default_settings
from streamjury.stream.chores.relabel import pipeline_for
from streamjury.stream.chores.snapshot import open_snapshot
from streamjury.stream.client.topics import find_partitions


def minutes_ago(minutes):
    return int((time.time() - 60 * minutes) * 1000)


def commit(rig, pipeline, partition, offset):
    options = {"bootstrap.servers": rig.address, "group.id": pipeline.group, "log_level": 0}
    pipeline.committed()
    with closing(Consumer(options)) as consumer:
        at = TopicPartition(pipeline.input.name, partition, offset)
        consumer.commit(offsets=[at], asynchronous=False)


def test_lag_is_in_messages_and_in_the_age_of_the_first_unanswered(rig, tmp_path):
    pipeline = rig.pipeline()
    run = commands_for(rig, pipeline, tmp_path)
    for partition in (0, 1, 2):
        aged = [{"value": "x", "timestamp": minutes_ago(minutes)} for minutes in (60, 30, 1)]
        pipeline.input.send(aged, partition=partition)
    commit(rig, pipeline, 1, 1)
    commit(rig, pipeline, 2, 3)
    lags = json_lines(run("lag", "--json"))
    found = [(it["committed"], it["end"], it["messages"], it["seconds"] // 600) for it in lags]
    assert found == [(None, 3, 3, 6), (1, 3, 2, 3), (3, 3, 0, 0), (None, 0, 0, 0)]
    head, _, second, *_ = map(str.split, run("lag").stdout.splitlines())
    assert head == list(lags[0]) and second[:6] == [pipeline.name, pipeline.input.name, *"1132"]
    assert pipeline.committed() == 4


def test_markers_and_aborted_messages_are_no_lag(kafka, tmp_path):
    pipeline = kafka.pipeline()
    producer = pipeline.input.producer(**{"transactional.id": pipeline.name})
    producer.init_transactions()
    for end in (producer.commit_transaction, producer.abort_transaction):
        producer.begin_transaction()
        producer.produce(pipeline.input.name, "x", partition=0)
        producer.flush()
        end()
    commit(kafka, pipeline, 0, 1)
    run = commands_for(kafka, pipeline, tmp_path)
    [lag] = until(
        lambda: [it for it in json_lines(run("lag", "--json")) if it["end"] == 4], "markers"
    )
    assert (lag["messages"], lag["seconds"]) == (0, 0)


def test_lag_creates_no_topic(embedded):
    ended = command("lag", "--pipeline", "tweets", "--json", "--brokers", embedded.address)
    assert (ended.returncode, ended.stdout) == (0, "") and "no topic tweets.raw" in ended.stderr
    assert asyncio.run(find_partitions(default_settings(embedded.address), "tweets.raw")) == []


def test_a_snapshot_ends_where_the_topic_ended_when_it_was_opened(rig):
    topic = rig.pipeline().input
    topic.send(["a", "b"], partition=0)

    async def read():
        async with open_snapshot(default_settings(rig.address), topic.name) as snapshot:
            topic.send([{"value": "late", "partition": number} for number in (0, 1)])
            return [[it.value async for it in snapshot.records(last=last)] for last in (None, 4)]

    assert asyncio.run(read()) == [[b"a", b"b"], [b"b"]]


def test_relabel_from_a_time_with_another_model_leaves_the_group_alone(rig, tmp_path):
    pipeline, elsewhere = rig.pipeline(), rig.pipeline(create=False).output
    run = commands_for(rig, pipeline, tmp_path)
    pipeline.input.send(map(tweet, range(40)), timestamp=minutes_ago(90))
    recent = [tweet(number, lang="es" if number % 2 else "en") for number in range(40, 100)]
    pipeline.input.send([*recent, "{}"], timestamp=minutes_ago(30))
    commit(rig, pipeline, 0, 1)
    small_model(tmp_path / "newer")
    flags = "--since", "1h", "--model", tmp_path / "newer", "--output", elsewhere.name
    said = run("relabel", pipeline.name, *flags).stderr
    assert f"Wrote 60 verdicts to {elsewhere.name} and 1 dead letter to" in said
    verdicts = answers(elsewhere.wait_for(60))
    assert sorted(int(it["id"]) for it in verdicts) == list(range(40, 100))
    made = {(int(it["id"]) % 2, it["model"].split("@")[0]) for it in verdicts}
    assert made == {(0, "newer"), (1, "sentiment-es")}
    assert pipeline.committed() == 1 and not pipeline.output.read()


def test_a_model_for_another_language_replaces_only_that_language_s():
    tweets = default_settings("a:1").pipelines["tweets"]
    live = tweets.model_copy(update={"model": "mine", "languages": {"es-MX": "older"}})
    chosen = pipeline_for(live, "sentiment-es", None)
    assert (chosen.model, chosen.languages) == ("mine", {"es": "sentiment-es"})


def test_a_command_warns_of_a_misspelt_variable(embedded, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("STREAMJURY_BROKER", "a:1")
    commands_for(embedded, embedded.pipeline(), tmp_path)("lag")
    assert "STREAMJURY_BROKER is no setting" in caplog.text


def test_relabel_ends_by_itself_while_messages_keep_coming(embedded, tmp_path):
    pipeline = embedded.pipeline()
    run = commands_for(embedded, pipeline, tmp_path)
    pipeline.input.send([tweet("first")])
    with feeding(pipeline.input):
        count = int(run("relabel", pipeline.name).stderr.split()[1].replace(",", ""))
    ids = [verdict["id"] for verdict in answers(pipeline.output.wait_for(count))]
    assert "first" in ids and len(set(ids)) == len(ids) == count
    with pytest.raises(SettingsError, match="has another use for"):
        run("relabel", pipeline.name, "--output", pipeline.input.name)


def test_a_time_is_iso_in_utc_or_an_age():
    noon = datetime(2026, 3, 1, 12, tzinfo=UTC).timestamp() * 1000
    for text in ("2026-03-01T12:00", "2026-03-01 12:00:00Z", "2026-03-01T07:00-05:00"):
        assert milliseconds(text) == noon
    assert minutes_ago(90) <= milliseconds("1.5h") + 1 <= minutes_ago(90) + 2
    assert milliseconds("99999d") == 0
    with pytest.raises(typer.BadParameter):
        milliseconds("yesterday")
