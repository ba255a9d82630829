"""Dead letters, listed and replayed."""

import asyncio
import json
from types import SimpleNamespace

import pytest
from aiokafka import AIOKafkaProducer
from confluent_kafka.admin import AdminClient, ConfigResource
from hypothesis import given
from hypothesis import strategies as st

from stream.commands import commands_for, json_lines
from stream.harness import SCHEMAS, command
from streamjury.intake.readings import Refusal
from streamjury.settings import load_settings
from streamjury.stream.chores.replay import sending
from streamjury.stream.chores.replay.letters import Choice, DeadLetter
from streamjury.stream.chores.replay.sending import Replay
from streamjury.stream.client.broker_errors import BrokerError
from streamjury.stream.delivery.dead_letters import dead_letter

NOON = 4_102_488_000_000  # 2100-01-01T12:00Z


def letter(topic, offset, value=b"{}", reason="no_text", *, room=10**7, partition=0, **fields):
    fields = {"key": None, "headers": [], "timestamp": NOON, "value": value} | fields
    source = {"topic": topic.name, "partition": partition, "offset": offset}
    refusal = Refusal(reason, "It has \x1b[2Jno text.")
    _, written = dead_letter("any", SimpleNamespace(**fields), source, refusal, room)
    return {"value": written, "partition": 0}


def replay_of(rig, pipeline, folder):
    (folder / "replay.toml").write_text(pipeline.toml)
    settings = load_settings(folder / "replay.toml", brokers=rig.address)
    return Replay(settings, settings.pipelines[pipeline.name], Choice())


def performed(*arguments):
    replay = replay_of(*arguments)
    asyncio.run(replay.perform())
    return replay


@pytest.fixture
def pipeline(kafka):
    pipeline = kafka.pipeline()
    pipeline.dead.create()
    return pipeline


def test_a_replay_is_labelled_once_the_fault_is_mended_and_never_loops(rig, tmp_path):
    pipeline = rig.pipeline()
    run = commands_for(rig, pipeline, tmp_path)
    mendable = {"key": b"\xffkey", "value": b'{"body": "what a great day"}', "partition": 2}
    headers = [("origin", b"\x00app"), ("origin", None)]
    pipeline.input.send([mendable | {"headers": headers}, {"value": b" ", "partition": 1}])
    worker = rig.worker(pipeline)
    pipeline.dead.wait_for(2)
    assert worker.stop() == 0

    assert "would replay 2 " in run("dead-letters", "replay", "--dry-run").stdout
    assert f"replayed 2 to {pipeline.input.name}" in run("dead-letters", "replay").stdout
    [_, copy] = [it for it in pipeline.input.wait_for(4) if it.partition() == 2]
    assert (copy.key(), copy.value(), copy.headers()) == (b"\xffkey", mendable["value"], headers)

    pipeline.toml += 'fields.text = "body"'
    rig.worker(pipeline)
    assert [it.key() for it in pipeline.output.wait_for(1)] == [b"\xffkey"]
    pipeline.dead.wait_for(3)
    shown = run("dead-letters", "replay").stdout
    assert "replayed 0 " in shown and "left 1 that came back" in shown
    assert "replayed 1 " in run("dead-letters", "replay", "--again").stdout
    assert len(pipeline.input.wait_for(5)) == 5


def test_list_groups_and_filters_and_is_safe_on_a_terminal(embedded, tmp_path, caplog):
    pipeline = embedded.pipeline()
    run, raw = commands_for(embedded, pipeline, tmp_path), pipeline.input
    assert run("dead-letters", "list").stdout == f"{pipeline.name}: 0 in {pipeline.dead.name}\n"
    assert f"no topic {pipeline.dead.name}" in caplog.text
    letters = [letter(raw, n, b"\x1b]0;x\x07\n\xff" * 99, timestamp=NOON + n) for n in range(3)]
    letters += [letters[0], letter(raw, 9, reason="empty", timestamp=NOON - 1)]
    strangers = [letter(pipeline.output, 1), {"value": b"junk"}, {"key": b"k", "value": None}]
    pipeline.dead.send([*letters, *strangers], timestamp=NOON + 9)

    ended = run("dead-letters", "list", "--examples", 1)
    assert ended.stdout.splitlines()[:3] == [
        f"{pipeline.name}: 4 in {pipeline.dead.name}",
        "  no_text: 3 waiting",
        f"    2100-01-01T12:00:00Z  {raw.name}:0:2",
    ]
    assert len(ended.stdout.splitlines()) == 9 and "\\u001b" in ended.stdout
    assert ended.stdout.replace("\n", "").isprintable() and caplog.text.endswith(": 3\n")

    def counts(*flags):
        found = json_lines(run("dead-letters", "list", "--json", *flags))
        return {group["reason"]: group["count"] for group in found}

    assert counts("--reason", "empty") == {"empty": 1}
    noon = "2100-01-01T13:00+01:00"
    assert counts("--since", noon, "--until", "2100-01-01 12:00:00.002") == {"no_text": 2}
    assert "choose from" in command("dead-letters", "list", "--reason", "emtpy").stderr


def test_a_letter_written_twice_is_replayed_once_and_the_ledger_is_compacted(
    kafka, pipeline, tmp_path
):
    pipeline.dead.send([letter(pipeline.input, 7, b"once")] * 2 + [letter(pipeline.output, 0)])
    assert performed(kafka, pipeline, tmp_path).sent == {"no_text": 1}
    pipeline.dead.send([letter(pipeline.input, 7, b"once")])
    assert performed(kafka, pipeline, tmp_path).passed == {"replayed": 1}
    assert [it.value() for it in pipeline.input.wait_for(1)] == [b"once"]
    admin = AdminClient({"bootstrap.servers": kafka.address})
    [config] = admin.describe_configs(
        [ConfigResource("topic", f"{pipeline.dead.name}.replayed")]
    ).values()
    assert config.result()["cleanup.policy"].value == "compact"


def test_a_pointer_is_followed_unless_its_source_is_gone(kafka, pipeline, tmp_path):
    original = {"key": b"k", "value": bytes(range(256)) * 900, "headers": [("a", b"b")]}
    pipeline.input.send([b"before", original, b"after"], partition=1)
    _, stamp = pipeline.input.wait_for(3)[1].timestamp()
    pointers = [
        letter(pipeline.input, offset, **original, room=400, partition=1, timestamp=timestamp)
        for offset, timestamp in [(1, stamp), (2, stamp - 5000), (99, stamp)]
    ]
    assert all("value" in json.loads(it["value"])["omitted"] for it in pointers)
    pipeline.dead.send(pointers)
    replay = performed(kafka, pipeline, tmp_path)
    assert (replay.sent, replay.passed) == ({"no_text": 1}, {"gone": 2})
    copy = pipeline.input.wait_for(4)[3]
    assert {"key": copy.key(), "value": copy.value(), "headers": copy.headers()} == original


@pytest.mark.parametrize("aborts", [True, False], ids=["interrupted", "killed"])
def test_a_replay_that_ends_half_way_is_finished_by_the_next(
    kafka, pipeline, tmp_path, monkeypatch, aborts
):
    pipeline.dead.send([letter(pipeline.input, n, b"%d" % n) for n in range(25)])
    commit, commits = AIOKafkaProducer.commit_transaction, []

    async def fail_the_second(producer):
        commits.append(producer)
        if len(commits) == 2:
            raise InterruptedError
        await commit(producer)

    with monkeypatch.context() as patch, pytest.raises(InterruptedError):
        patch.setattr(sending, "COPIES_AT_ONCE", 10)
        patch.setattr(AIOKafkaProducer, "commit_transaction", fail_the_second)
        if not aborts:
            patch.setattr(AIOKafkaProducer, "abort_transaction", lambda _: asyncio.sleep(0))
        performed(kafka, pipeline, tmp_path)
    replay = performed(kafka, pipeline, tmp_path)
    assert (replay.sent, replay.passed) == ({"no_text": 15}, {"replayed": 10})
    assert [int(it.value()) for it in pipeline.input.wait_for(25)] == list(range(25))


def test_of_two_replays_at_once_the_later_takes_over(kafka, pipeline, tmp_path, monkeypatch):
    pipeline.dead.send([letter(pipeline.input, n, b"%d" % n) for n in range(5)])
    later = replay_of(kafka, pipeline, tmp_path)

    async def be_overtaken(producer):
        monkeypatch.undo()
        await later.perform()
        await producer.commit_transaction()

    monkeypatch.setattr(AIOKafkaProducer, "commit_transaction", be_overtaken)
    with pytest.raises(BrokerError, match="newer producer"):
        performed(kafka, pipeline, tmp_path)
    assert later.sent == {"no_text": 5}
    assert [int(it.value()) for it in pipeline.input.wait_for(5)] == list(range(5))


def test_a_copy_that_is_refused_is_named_and_not_recorded(kafka, tmp_path):
    pipeline = kafka.pipeline(create=False)
    pipeline.input.create(cleanup_policy="compact")
    pipeline.dead.create()
    pipeline.dead.send([letter(pipeline.input, 3)])
    with pytest.raises(BrokerError, match=f"refused the copy of {pipeline.input.name}:0:3"):
        performed(kafka, pipeline, tmp_path)
    asyncio.run((rehearsal := replay_of(kafka, pipeline, tmp_path)).rehearse())
    assert rehearsal.sent == {"no_text": 1}


maybe_bytes = st.none() | st.binary()


@given(maybe_bytes, maybe_bytes, st.lists(st.tuples(st.text(), maybe_bytes)))
def test_a_letter_gives_back_what_went_in(key, value, headers):
    written = letter(SimpleNamespace(name="raw"), 0, value, key=key, headers=headers)["value"]
    read = DeadLetter.model_validate_json(written)
    assert (read.key, read.value) == (key, value)
    assert [(header.name, header.value) for header in read.headers] == headers


def test_the_letters_of_the_first_release_open():
    whole, pointer = (
        DeadLetter.model_validate_json((SCHEMAS / f"examples/dead-letter/{name}.json").read_text())
        for name in ("whole", "pointer")
    )
    assert whole.value and not whole.omitted and "value" in pointer.omitted
