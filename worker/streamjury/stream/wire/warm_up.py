"""A made-up batch, taken the whole way, so that no kernel is compiled in the middle of a stream."""

import numpy as np
from aiokafka import TopicPartition

from streamjury.intake.columns import Readings
from streamjury.packed import Packed
from streamjury.stream.wire.batch import Batch, Run
from streamjury.stream.wire.headers import TRACE_HEADERS, carrying
from streamjury.stream.wire.packing import Letters
from streamjury.stream.wire.records import Records
from streamjury.verdict_json import write_verdicts
from streamjury.verdicts import Verdicts


def warm_up() -> None:
    zero, word, header = np.zeros(1, np.int64), Packed.of([b"word"]), Packed.of([b"\2\2a\2b"])
    [parcel] = Letters(zero, zero, word, word, header).pack(1, 1000)[0]
    run = Run(TopicPartition("topic", 0), 0, 1, Records.unpack([parcel._build()]))
    batch = Batch.of([run, run])
    carrying(batch.records.headers, TRACE_HEADERS)
    readings = Readings.unread(len(list(batch.records)))
    write_verdicts("model", Verdicts.joined(["label"], []), zero[:0], readings, batch.sources)
