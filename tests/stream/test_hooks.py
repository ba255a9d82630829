"""The private parts of aiokafka that the worker leans on.

A failure here after an upgrade means that one has moved.
"""

import asyncio
from contextlib import aclosing
from importlib.metadata import version

import pytest
from aiokafka import TopicPartition
from aiokafka.consumer.fetcher import READ_COMMITTED, PartitionRecords
from aiokafka.partitioner import DefaultPartitioner
from aiokafka.record.default_records import DefaultRecordBatchBuilder
from aiokafka.record.memory_records import MemoryRecords
from aiokafka.record.util import calc_crc32c
from hypothesis import given
from hypothesis import strategies as st

from streamjury.settings import default_settings
from streamjury.stream.chores import follow
from streamjury.stream.connection import BrokerError
from streamjury.stream.fetching import RUN_BYTES, runs
from streamjury.stream.packing import FRAMING_BYTES, by_partition, pack
from streamjury.stream.partitioner import partitions_of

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
    records = MemoryRecords(raw)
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
    raw = stored(7, [b"value"], headers=[("name", b"")])
    for damaged, why in (
        (raw.replace(b"value", b"vague"), "checksum"),
        (sealed(raw.replace(b"name", b"\xff\xff\xff\xff")), "header"),
    ):
        with pytest.raises(BrokerError, match=f"offset 8 of topic, partition 0: .*{why}"):
            list(runs(PARTITION, fetch(damaged)))


def test_the_consumer_gives_compiled_records(embedded):
    topic = embedded.pipeline().input
    topic.send([b"one", b"two"], partition=0)

    async def first():
        arrivals = follow(default_settings(topic.address), topic.name, from_beginning=True)
        async with aclosing(arrivals):
            return await anext(arrivals)

    record = asyncio.run(first())[0]
    assert record.value == b"one" and "_crecords" in type(record).__module__


small = st.none() | st.binary(max_size=200)
letters = st.lists(st.tuples(st.integers(0, 9), st.integers(0, 2**42), small, small))


@given(letters)
def test_packed_batches_fit_their_limit_and_read_back_in_order(letters):
    limit, found = 400 + FRAMING_BYTES, []
    for batch in pack(letters, limit):
        count, raw = batch.record_count(), bytes(batch._build())
        records = list(fetch(raw))
        assert len(raw) <= limit and [it.offset for it in records] == list(range(count))
        found += [(it.timestamp, it.key, it.value) for it in records]
    assert found == [letter[1:] for letter in letters]


@given(st.lists(st.binary(max_size=70)), st.integers(1, 2000))
def test_keys_go_where_the_default_partitioner_puts_them(keys, count):
    everywhere = list(range(count))
    expected = [DefaultPartitioner()(key, everywhere, everywhere) for key in keys]
    assert partitions_of(keys, count) == expected


@given(letters, st.integers(1, 5))
def test_each_partition_gets_its_letters_in_order(letters, count):
    def place(letter):
        return letter[0] % count if letter[2] is None else partitions_of([letter[2]], count)[0]

    expected = {n: [it for it in letters if place(it) == n] for n in set(map(place, letters))}
    assert by_partition(letters, count) == expected
