"""The kernels that read and write Kafka's records, held to aiokafka's own code."""

from contextlib import suppress

import numpy as np
import orjson
from aiokafka import TopicPartition
from aiokafka.partitioner import DefaultPartitioner
from aiokafka.record.memory_records import MemoryRecords
from hypothesis import given
from hypothesis import strategies as st

from stream.batches import built
from stream.harness import answers, tweet
from streamjury.intake import open_reader
from streamjury.labelling import label
from streamjury.packed import Packed
from streamjury.router import Router
from streamjury.settings import Pipeline
from streamjury.stream.delivery.mail import sort_mail
from streamjury.stream.wire.batch import Batch, Run
from streamjury.stream.wire.headers import TRACE_HEADERS, carrying
from streamjury.stream.wire.packing import FRAMING_BYTES, Letters
from streamjury.stream.wire.partitioner import partitions_of
from streamjury.stream.wire.records import Records

TRACES = ["traceparent", "TraceState", "X-B3-TraceId", "b3"]
small = st.none() | st.binary(max_size=70).map(lambda some: some * 2)
names = st.sampled_from([*TRACES, "", "b", "b33", "authorization", "traceparents", "é"])
contents = st.tuples(
    st.integers(0, 2**42), small, small, st.lists(st.tuples(names, small), max_size=3)
)
records = st.lists(contents, max_size=8).map(
    lambda rows: [(2 * n, *it) for n, it in enumerate(rows)]
)


def read_back(parcels):
    found = []
    for parcel in parcels:
        batch = MemoryRecords(parcel._build()).next_batch()
        assert batch.validate_crc()
        found += [(it.timestamp, it.key, it.value, it.headers) for it in batch]
        assert batch.next_offset == parcel.record_count()
    return found


@given(records, records, st.integers(0, 9))
def test_records_are_read_as_they_were_written(first, second, skip):
    one, other = Records.unpack([built(first)], skip), Records.unpack([built(second)] * 2)
    expected = [it for it in first if it[0] >= skip] + (second * 2)[1:]
    joined = Records.joined([one, other[1:]])
    assert list(joined) == expected
    assert list(joined.values) == [it[3] for it in expected]


def test_the_brokers_time_is_taken_where_the_topic_says_so():
    raw = bytearray(built([(0, 5, None, b"", []), (1, 9, None, b"", [])]))
    raw[22] |= 0x08
    assert Records.unpack([raw]).timestamps.tolist() == [9, 9]


@given(records, st.data())
def test_damaged_batches_are_refused_or_read_within_their_bounds(rows, data):
    raw = bytearray(built(rows))
    for _ in range(data.draw(st.integers(1, 3))):
        raw[data.draw(st.integers(57, len(raw) - 1))] = data.draw(st.integers(0, 255))
    with suppress(ValueError):
        read = Records.unpack([raw])
        for column in (read.keys, read.values, read.headers):
            assert (column.spans <= len(raw)).all() and (column.lengths >= 0).all()


@given(records, st.integers(1, 4))
def test_letters_fit_their_limit_and_reach_their_partition_in_order(rows, count):
    read, limit = Records.unpack([built(rows)]), 800 + FRAMING_BYTES
    inputs = np.arange(len(rows))
    traces = carrying(read.headers, TRACE_HEADERS)
    piles = Letters(inputs, read.timestamps, read.keys, read.values, traces).pack(count, limit)
    expected = {}
    for place, (*row, headers) in zip(partitions_of(read.keys, inputs, count), rows, strict=True):
        expected.setdefault(place, []).append((*row[1:], [it for it in headers if it[0] in TRACES]))
    assert {place: read_back(parcels) for place, parcels in piles.items()} == expected
    assert all(parcel.size() <= limit for parcels in piles.values() for parcel in parcels)


@given(st.lists(st.none() | st.binary(max_size=70)), st.integers(1, 2000))
def test_keys_go_where_the_default_partitioner_puts_them(keys, count):
    everywhere = list(range(count))
    expected = [
        row % count if key is None else DefaultPartitioner()(key, everywhere, everywhere)
        for row, key in enumerate(keys)
    ]
    assert partitions_of(Packed.of(keys), np.arange(len(keys)), count).tolist() == expected


def test_mail_is_sorted_and_counted_by_what_fits():
    values = [b"a great day", b"zzqx qqzz", b"{", None, b"a great day", b"zzqx"]
    keys = [None, b"k", None, b"gone", bytes(900), bytes(400)]
    rows = [(n, 5, *pair, []) for n, pair in enumerate(zip(keys, values, strict=True))]
    batch = Batch.of([Run(TopicPartition("in", 3), 0, 6, Records.unpack([built(rows)]))])
    topics = {"input": "in", "output": "out", "dead_letters": "dead", "review": "review"}
    pipeline = Pipeline(name="p", kind="tweets", forward_deletes=True, **topics)
    labelled = label(open_reader("tweets"), Router.load("tweets"), batch.records, batch.sources)
    mail = sort_mail(pipeline, batch, labelled, {"out": 1000, "dead": 9000, "review": 500})

    def offsets(topic):
        values = mail.letters[topic].values
        return [value and orjson.loads(value)["source"]["offset"] for value in values]

    assert (offsets("out"), offsets("review"), offsets("dead")) == ([0, 1, None], [1], [2, 4, 5])
    tally = mail.tally
    assert (tally.labels.total(), tally.uncertain, len(tally.stamps)) == (2, 1, 2)
    assert (tally.reasons, tally.notices) == ({"corrupt": 1, "too_large": 2}, {"tombstone": 1})


def test_trace_headers_pass_through_and_uncertain_verdicts_are_copied_for_review(embedded):
    pipeline = embedded.pipeline(settings='review = "to-review"')
    headers = [("traceparent", b"00-ab-cd-01"), ("authorization", b"secret")]
    pipeline.input.send([tweet(1), tweet(2, lang="fi")], headers=headers, partition=0)
    embedded.worker(pipeline)
    assert [it.headers() for it in pipeline.output.wait_for(2)] == [headers[:1]] * 2
    review = type(pipeline.input)(embedded.address, "to-review")
    pipeline.topics.append(review)
    assert answers(review.wait_for(1)) == answers(pipeline.output.read())[1:]
