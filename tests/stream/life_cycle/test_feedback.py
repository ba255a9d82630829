import asyncio
import csv
import json
from contextlib import suppress
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from made_up import tweets, write_rows
from small_models import contrary
from stream.harness import SCHEMAS, Topic, until, validator
from streamjury import DataError, load
from streamjury.cli import app
from streamjury.intake.corrections import Correction, read_correction
from streamjury.settings import load_settings
from streamjury.stream.chores.sheets import corrections_on
from streamjury_training.data.checks import fingerprints
from streamjury_training.data.examples import Examples
from streamjury_training.retraining import divide

SCHEMA = validator("correction")
FORMULA = '=HYPERLINK("mañana", "llegaré")'


def feedback(*words):
    return CliRunner().invoke(app, ["feedback", *map(str, words)], catch_exceptions=False)


def slang(count, seed):
    """Tweets whose only telling word is new to the live model, and misleads it."""
    texts, _ = tweets(count, seed, labels=["NEU"])
    return [f"{text} {'wicked' if n % 2 else 'mid'}" for n, text in enumerate(texts)], [
        "P" if n % 2 else "N" for n in range(count)
    ]


def test_the_examples_fit_the_schema_and_are_read():
    SCHEMA.check_schema(SCHEMA.schema)
    examples = list((SCHEMAS / "examples" / "correction").iterdir())
    assert examples
    for example in examples:
        assert json.loads(read_correction(example.read_bytes()).as_json()) == json.loads(
            example.read_bytes()
        )
        SCHEMA.validate(json.loads(example.read_bytes()))


@given(
    st.dictionaries(
        st.sampled_from([*Correction._fields, "other"]),
        st.sampled_from(["P", "en", "", " ", 7, 1.5, True, None, ["P"], "\ud83d"]),
    )
)
def test_the_worker_reads_just_what_the_schema_allows(fields):
    correction = None
    with suppress(DataError):
        correction = read_correction(json.dumps(fields).encode())
    assert SCHEMA.is_valid(fields) == (correction is not None)


def test_a_sheet_goes_out_and_comes_back_as_corrections(embedded, folder, tmp_path):
    topic = Topic(embedded.address, "corrections")
    pipeline = embedded.pipeline(settings=f'model = "{folder}"\nfeedback = "corrections"')
    (tmp_path / "settings.toml").write_text(pipeline.toml)
    flags = ["--config", tmp_path / "settings.toml", "--brokers", embedded.address]
    worker = embedded.worker(pipeline)
    doubtful = [FORMULA, "@ana buenísimas, noticias\nllegaré", "estábamos esperando"]
    texts = [*doubtful, doubtful[2], "a great day, we love it"]
    pipeline.input.send(json.dumps({"id": 10**18 + n, "text": it}) for n, it in enumerate(texts))
    pipeline.output.wait_for(len(texts))

    def export(name):
        assert feedback("export", tmp_path / name, *flags).exit_code == 0
        with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
            return sorted(csv.DictReader(file), key=lambda row: row["id"])

    def counted(outcome):
        return worker.metric("feedback_total", outcome=outcome)

    rows = export("sheet.csv")
    assert [row["text"] for row in rows] == [f"'{FORMULA}", f"'{doubtful[1]}", doubtful[2]]
    rows[0]["label"] = rows[0]["predicted"].lower()
    rows[1]["label"] = "P" if rows[1]["predicted"] == "N" else "N"
    with (tmp_path / "sheet.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    with pytest.raises(DataError, match="never overwritten"):
        export("sheet.csv")

    assert "Sent 2 corrections" in feedback("send", tmp_path / "sheet.csv", *flags).stdout
    assert {json.loads(it.value())["text"] for it in topic.wait_for(2)} == set(doubtful[:2])
    topic.send([b"\xff secret", b"[" * 10_000, '{"label": "P"}', {"value": None}])
    topic.send(['{"text": "we love it", "label": "P"}', '{"predicted": "P", "label": "joy"}'])
    topic.send(['{"predicted": "n", "label": "n"}'])
    by_id = [(10**18 + 4, "P"), (10**18 + 4, "N"), ("never seen", "P")]
    topic.send(json.dumps({"id": id, "label": label}) for id, label in by_id)
    expected = {"right": 4, "wrong": 2, "invalid": 3, "unmatched": 2}
    until(lambda: {name: counted(name) for name in expected} == expected, "the corrections")
    assert "secret" not in worker.log
    feedback("send", tmp_path / "sheet.csv", *flags)
    until(lambda: counted("repeated") == 2, "the sheet that was sent again")
    assert {name: counted(name) for name in expected} == expected
    assert [row["text"] for row in export("next.csv")] == [doubtful[2]]
    settings = load_settings(tmp_path / "settings.toml", brokers=embedded.address)
    to_learn, _ = asyncio.run(corrections_on(settings, settings.pipelines[pipeline.name]))
    assert {it.label for it in to_learn if it.text == texts[4]} == {"P", "N"}
    topic.close()


def test_workers_that_come_and_go_count_no_correction_twice(kafka, folder):
    topic = Topic(kafka.address, f"corrections-{uuid4().hex}")
    pipeline = kafka.pipeline(settings=f'model = "{folder}"\nfeedback = "{topic.name}"')
    first, second = (kafka.worker(pipeline).wait_until_ready() for _ in range(2))
    sent = 0

    def right(worker):
        return worker.metric("feedback_total", outcome="right")

    def send():
        nonlocal sent
        topic.send({"value": '{"label": "P", "predicted": "P"}', "partition": n} for n in range(4))
        sent += 4

    until(lambda: send() or (right(first) and right(second)), "both workers to take a share")
    until(lambda: right(first) + right(second) >= sent, "every correction")
    before = right(first)
    assert first.stop() == 0
    send()
    until(lambda: topic.committed(f"{pipeline.group}.feedback") == sent, "the commits")
    until(lambda: before + right(second) >= sent, "the last corrections")
    assert before + right(second) == sent


@pytest.fixture
def retrain(folder, tmp_path):
    data = write_rows(tmp_path / "train.jsonl", *tweets(300))
    holdout = write_rows(tmp_path / "holdout.jsonl", *tweets(150, seed=1))
    flags = ["--data", data, "--holdout", holdout, "--version", "v3"]
    return lambda *more: feedback("retrain", folder, *flags, *more)


def test_retraining_from_the_topic_promotes_a_better_model(embedded, folder, retrain, monkeypatch):
    monkeypatch.setenv("STREAMJURY_PIPELINES__TWEETS__FEEDBACK", "corrections")
    rows = zip(*slang(200, seed=2), strict=True)
    corrections = [Correction(label, text).as_json() for text, label in rows]
    Topic(embedded.address, "corrections").send([*corrections, "nonsense"])
    result = retrain("--brokers", embedded.address)
    assert result.exit_code == 0 and "v3 is live" in result.stdout
    texts, labels = slang(20, seed=3)
    assert [verdict.label for verdict in load(folder).classify(texts)] == labels


@pytest.mark.parametrize(
    "corrections",
    [tweets(100, seed=2), contrary(tweets(1500, seed=2))],
    ids=["that teach nothing", "that are wrong"],
)
def test_corrections_promote_nothing(folder, retrain, tmp_path, corrections):
    result = retrain("--corrections", write_rows(tmp_path / "sheet.jsonl", *corrections))
    assert result.exit_code == 3 and "v1 stays live" in result.stdout
    assert load(folder).id == load(folder / "v1").id != load(folder / "v3").id


def test_neither_model_trains_on_what_is_held_out(folder):
    data, holdout = Examples(*tweets(300)), Examples(*tweets(100, seed=1))
    leaky = Examples(holdout.texts + data.texts[:9], holdout.labels + data.labels[:9])
    texts = [*slang(100, seed=2)[0], *holdout.texts[:20], *(it.upper() for it in data.texts[:50])]
    corrections = [Correction(label, text) for label in ("P", "n") for text in texts]
    corrections += [Correction("joy", "a typo"), Correction("P", "bonjour", lang="fr")]

    parts = divide(load(folder), data, leaky, corrections)
    held = fingerprints(parts.holdout.texts + parts.held_back.texts)
    assert not set(held) & set(fingerprints(parts.training.texts + data.texts))
    assert parts.holdout == holdout and set(parts.held_back.labels) == {"N"}
    assert len(parts.training.texts) + len(parts.held_back.texts) == 400
    assert parts.training.labels[250:] == ["N"] * (150 - len(parts.held_back.texts))

    later = divide(load(folder), data, holdout, corrections[30:60])
    assert set(later.held_back.texts) == set(parts.held_back.texts) & set(texts[30:60])


def test_a_document_is_exported_as_its_text_cut_to_fit_a_cell(embedded, tmp_path):
    pipeline = embedded.pipeline("documents")
    (tmp_path / "settings.toml").write_text(pipeline.toml)
    flags = ["--config", tmp_path / "settings.toml", "--brokers", embedded.address]
    pipeline.input.send([f"<html><body><p>{'mañana 🙂 ' * 5000}</p></body></html>"], partition=0)
    verdict = {"id": "x", "label": "doe", "confidence": 0.5, "model": "m"}
    sources = [{"topic": pipeline.input.name, "partition": 0, "offset": at} for at in (0, 7)]
    pipeline.output.send(["[]", *(json.dumps(verdict | {"source": it}) for it in sources)])

    assert "No message waits" in feedback("export", tmp_path / "sheet.csv", *flags).stdout
    result = feedback("export", tmp_path / "sheet.csv", "--below", 0.6, *flags)
    assert "Left out 1 message: no longer in" in result.stderr
    with (tmp_path / "sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert row["text"].startswith("mañana 🙂") and len(row["text"].encode("utf-16-le")) < 2 * 32767
