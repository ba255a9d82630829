import json
import re
from base64 import b64decode
from collections import deque
from pathlib import Path

import numpy as np
import pytest
from aiokafka import TopicPartition
from aiokafka.record.default_records import DefaultRecord
from hypothesis import given
from hypothesis import strategies as st
from prometheus_client import CollectorRegistry, Histogram

from stream.batches import at_offsets
from stream.harness import SCHEMAS, validator
from streamjury.intake.readings import Refusal
from streamjury.intake.reasons import REASONS
from streamjury.observe.latency import BOUNDS, Latency
from streamjury.observe.metrics import Meter, Metrics
from streamjury.observe.terminal import one_line
from streamjury.stream.delivery.dead_letters import dead_letter
from streamjury.stream.delivery.pace import Pace
from streamjury.stream.wire.batch import Run

DOCS = Path(__file__).parents[2] / "docs"
SOURCE = {"topic": "tweets.raw", "partition": 0, "offset": 5}
DEAD_LETTER = validator("dead-letter")
maybe_bytes = st.none() | st.binary(max_size=30).map(lambda some: some * 20)


@given(
    maybe_bytes,
    maybe_bytes,
    st.lists(st.tuples(st.text(max_size=9), maybe_bytes), max_size=3),
    st.text(st.characters(), max_size=99),
    st.integers(400, 3000),
)
def test_a_dead_letter_fits_and_is_whole_or_says_what_it_lacks(key, value, headers, detail, room):
    record = DefaultRecord(5, 1000, 0, key, value, headers)
    sent_key, sent = dead_letter("tweets", record, SOURCE, Refusal("corrupt", detail), room)
    assert len(sent_key or b"") + len(sent) <= room
    letter = json.loads(sent)
    DEAD_LETTER.validate(letter)
    assert letter["source"] == SOURCE
    assert sent_key == (key if "key" in letter else None)
    for part, original in {"key": key, "value": value}.items():
        if part not in letter.get("omitted", ()):
            assert (None if letter[part] is None else b64decode(letter[part])) == original


@pytest.mark.parametrize("name", ["verdict", "dead-letter"])
def test_examples_fit_their_schema_and_no_required_field_can_be_left_out(name):
    schema = validator(name)
    schema.check_schema(schema.schema)
    examples = [json.loads(file.read_text()) for file in (SCHEMAS / "examples" / name).iterdir()]
    assert examples
    for example in examples:
        schema.validate(example)
        for field in schema.schema["required"]:
            assert not schema.is_valid({key: example[key] for key in example.keys() - {field}})


def test_the_schema_has_every_reason_and_the_manual_every_metric():
    assert DEAD_LETTER.schema["properties"]["reason"]["examples"] == list(REASONS)
    families = Metrics([]).registry.collect()
    names = {it.name + "_total" * (it.type == "counter") for it in families}
    listed = set(re.findall(r"`(streamjury_\w+)`", (DOCS / "metrics.md").read_text()))
    assert listed == {name for name in names if name.startswith("streamjury_")}


@given(st.lists(st.integers(0, 60), max_size=8))
def test_batches_cover_every_offset_once_and_in_order(sizes):
    waiting, start = deque(), 0
    for size in sizes:
        records = at_offsets(range(start, start + 2 * size, 2))
        waiting.append(Run(TopicPartition("topic", 0), start, start + 2 * size + 1, records))
        start = waiting[-1].end
    offsets = [record.offset for run in waiting for record in run.records]
    pacer, taken = Pace("tweets"), []
    while waiting:
        taken += pacer.take(waiting)
        pacer.labelled(0)
    assert [record.offset for run in taken for record in run.records] == offsets
    assert [run.start for run in taken] + [start] == [0] + [run.end for run in taken]
    assert all(run.start <= record.offset < run.end for run in taken for record in run.records)


def test_batches_grow_while_quick_and_shrink_when_slow():
    records = at_offsets(range(4000))
    waiting = deque([Run(TopicPartition("topic", 0), 0, 4000, records)])
    pacer, sizes = Pace("documents"), []
    for seconds in (0, 0, 0, 0, 0, 150, 100, 0, 0):
        sizes.append(len(pacer.take(waiting)[0].records))
        pacer.labelled(seconds)
    assert sizes == [4, 16, 64, 256, 1024, 1500, 10, 1, 4]


@given(st.lists(st.floats(0, 10_000) | st.sampled_from([0.005, 1.0])))
def test_latency_counts_as_the_library_histogram_does(seconds):
    ours = Latency(["tweets"])
    ours.observe("tweets", np.array(seconds))
    theirs = Histogram("h", "", buckets=BOUNDS, registry=CollectorRegistry())
    for value in seconds:
        theirs.observe(value)

    def buckets(collector):
        [family] = collector.collect()
        return {it.labels["le"]: it.value for it in family.samples if "le" in it.labels}

    assert buckets(ours) == buckets(theirs)


def test_lag_is_reported_only_for_partitions_still_held():
    metrics = Metrics(["tweets"])
    meter = Meter(metrics, "tweets")
    meter.lag({0: 5, 1: 7}, {})
    meter.lag({1: 2}, {})
    [family] = metrics.lag.collect()
    assert [(it.labels["partition"], it.value) for it in family.samples] == [("1", 2)]


@given(st.text())
def test_one_line_is_one_line_and_keeps_the_meaning_of_json(text):
    line = one_line(text)
    assert len(line.splitlines()) <= 1 and "\x1b" not in line and "\x9b" not in line
    assert json.loads(one_line(json.dumps(text, ensure_ascii=False))) == text
