"""A made-up batch, taken the whole way, so that no kernel is compiled in the middle of a stream."""

import numpy as np
from aiokafka import TopicPartition

from streamjury.intake.columns import Readings
from streamjury.outcomes import write_verdicts
from streamjury.packed import Packed, side_by_side
from streamjury.stream.batch import Batch, Run
from streamjury.stream.headers import TRACE_HEADERS, carrying
from streamjury.stream.packing import Letters
from streamjury.stream.records import Records


def warm_up() -> None:
    zero, word, header = np.zeros(1, np.int64), Packed.of([b"word"]), Packed.of([b"\2\2a\2b"])
    [parcel] = Letters(zero, zero, word, side_by_side(word), header).pack(1, 1000)[0]
    run = Run(TopicPartition("topic", 0), 0, 1, Records.unpack([parcel._build()]))
    batch = Batch.of([run, run])
    carrying(batch.records.headers, TRACE_HEADERS)
    write_verdicts([], Readings.unread(len(list(batch.records))), batch.sources)
