"""Record batches made by aiokafka's builder, as a check on our own reading and writing."""

from aiokafka.record.default_records import DefaultRecordBatchBuilder

from streamjury.stream.wire.records import Records


def built(records, codec=0):
    """Each record is an offset, a timestamp, a key, a value and headers."""
    builder = DefaultRecordBatchBuilder(2, codec, 0, -1, -1, 0, 1 << 30)
    for record in records:
        builder.append(*record)
    return bytes(builder.build())


def at_offsets(offsets):
    return Records.unpack([built((offset, 0, None, b"", []) for offset in offsets)])
