"""The private parts of aiokafka that the worker leans on.

A failure here after an upgrade means that one has moved.
"""

import asyncio
import inspect
import re
from contextlib import aclosing
from importlib.metadata import version

import pytest
from aiokafka import TopicPartition
from aiokafka.consumer.fetcher import READ_COMMITTED, PartitionRecords
from aiokafka.producer import message_accumulator
from aiokafka.record.default_records import DefaultRecordBatchBuilder
from aiokafka.record.legacy_records import LegacyRecordBatchBuilder
from aiokafka.record.util import calc_crc32c
from hypothesis import given
from hypothesis import strategies as st

from streamjury.settings import default_settings
from streamjury.stream.chores.messages import follow
from streamjury.stream.client.broker_errors import BrokerError
from streamjury.stream.client.fetching import RUN_BYTES, Fetched, runs
from streamjury.stream.wire.packing import Parcel
from streamjury.stream.wire.records import Record

PARTITION = TopicPartition("topic", 0)
CONTROL, ZSTD = 0x20, 4


def stored(offset, values, *, producer=-1, marker=None, codec=0, headers=()):
    """A record batch as a broker holds it."""
    builder = DefaultRecordBatchBuilder(2, codec, producer >= 0, producer, 0, 0, 1 << 30)
    key = None if marker is None else bytes([0, 0, 0, marker == "commit"])
    for delta, value in enumerate(values):
        builder.append(delta, 1, key, value, list(headers))
    raw = bytearray(builder.build())
    raw[:8] = offset.to_bytes(8)
    raw[22] |= CONTROL if marker else 0
    return sealed(raw)


def sealed(raw):
    return bytes(raw[:17] + calc_crc32c(bytes(raw[21:])).to_bytes(4) + raw[21:])


def fetch(raw, start=0, aborted=()):
    records = Fetched(raw)
    return PartitionRecords(PARTITION, records, aborted, start, None, None, True, READ_COMMITTED)


def test_these_are_the_versions_that_the_hooks_were_read_against():
    assert (version("aiokafka"), version("faust-streaming")) == ("0.14.0", "0.15.3")


@given(
    st.lists(st.tuples(st.integers(-1, 2), st.sampled_from([1, 3, "commit", "abort"])), min_size=1),
    st.integers(0, 2),
)
def test_runs_hold_the_records_that_aiokafka_would_give(steps, skip):
    raw, offset, begun, aborted = stored(0, [b"a", b"b", b"c"]), 3, {}, []
    for producer, step in steps:
        if isinstance(step, int):
            raw += stored(offset, [b"x" * 40_000] * step, producer=producer)
            begun.setdefault(producer, offset)
            offset += step + 1
        elif producer >= 0:
            raw += stored(offset, [b""], producer=producer, marker=step)
            first = begun.pop(producer, offset)
            aborted += [(producer, first)] * (step == "abort")
            offset += 1
    ours, theirs = fetch(raw, skip, aborted), fetch(raw, skip, aborted)
    found = list(runs(PARTITION, ours))
    assert [it.offset for run in found for it in run.records] == [it.offset for it in theirs]
    assert ours.next_fetch_offset == theirs.next_fetch_offset == found[-1].end
    assert [run.start for run in found] == [skip] + [run.end for run in found[:-1]]


def test_a_compressed_fetch_is_unpacked_a_run_at_a_time():
    raw = b"".join(stored(offset, [bytes(RUN_BYTES)], codec=ZSTD) for offset in range(50))
    assert [len(run.records) for run in runs(PARTITION, fetch(raw))] == [1] * 50


def test_records_that_cannot_be_read_are_never_passed_over():
    raw = stored(7, [b"value"])
    for damaged, why in (
        (raw.replace(b"value", b"vague"), "checksum"),
        (sealed(raw.replace(b"\x0avalue", b"\x7evalue")), "cut short"),
    ):
        with pytest.raises(BrokerError, match=f"offset 8 of topic, partition 0: .*{why}"):
            list(runs(PARTITION, fetch(damaged)))


def test_a_header_whose_name_is_not_utf8_stops_nothing():
    raw = stored(7, [b"value"], headers=[("name", b"v")])
    [run] = runs(PARTITION, fetch(sealed(raw.replace(b"name", b"n\xffme"))))
    assert list(run.records) == [(7, 1, None, b"value", [("n\\xffme", b"v")])]


@pytest.mark.parametrize("codec", [0, 1])
def test_records_in_the_old_format_are_read(codec):
    builder = LegacyRecordBatchBuilder(1, codec, 1 << 20)
    for offset in range(2):
        builder.append(offset, 5, b"key", b"value")
    raw = bytearray(builder.build())
    raw[7] = codec  # a compressed set has the offset of its last record
    found = [record for run in runs(PARTITION, fetch(bytes(raw))) for record in run.records]
    assert found == [(offset, 5, b"key", b"value", []) for offset in range(2)]


def test_the_consumer_gives_runs(embedded):
    topic = embedded.pipeline().input
    topic.send([b"one", b"two"], partition=0)

    async def first():
        arrivals = follow(default_settings(topic.address), topic.name, from_beginning=True)
        async with aclosing(arrivals):
            return await anext(arrivals)

    records = asyncio.run(first())
    assert type(records[0]) is Record and records[0].value == b"one"


def test_a_parcel_has_all_that_the_producer_asks_of_a_batch():
    source = inspect.getsource(message_accumulator.MessageBatch)
    source += inspect.getsource(message_accumulator.MessageAccumulator)
    asked = set(re.findall(r"builder\.(\w+)", source)) - {"append"}
    assert {"_build", "_set_producer_state"} <= asked <= set(dir(Parcel))
