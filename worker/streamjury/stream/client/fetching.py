"""A consumer that gives runs of records, with no Python step for each one.

This leans on private parts of aiokafka's fetcher. tests/stream/test_hooks.py pins them.
"""

from collections import OrderedDict
from collections.abc import Iterator
from typing import Any

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.codec import gzip_decode, lz4_decode, snappy_decode, zstd_decode
from aiokafka.consumer import fetcher
from aiokafka.consumer.fetcher import FetchResult, PartitionRecords
from aiokafka.record.default_records import DefaultRecordBatchBuilder
from aiokafka.record.memory_records import MemoryRecords

from streamjury.stream.client.broker_errors import BrokerError
from streamjury.stream.client.closing import dismantle
from streamjury.stream.client.group import commit_only_as_member
from streamjury.stream.wire.batch import Run
from streamjury.stream.wire.fields import CHECKED_FROM, HEAD_BYTES, checksum
from streamjury.stream.wire.records import Records

# A fetch is unpacked a run at a time, since a compressed megabyte can hold hundreds.
RUN_BYTES = 128 << 10
_DECODERS = gzip_decode, snappy_decode, lz4_decode, zstd_decode


class RunConsumer(AIOKafkaConsumer):
    """`getmany` gives runs in place of records, and `max_records` counts runs."""

    def __init__(self, **options: Any) -> None:
        super().__init__(
            isolation_level="read_committed",
            enable_auto_commit=False,
            fetch_max_bytes=8 << 20,
            max_partition_fetch_bytes=1 << 20,
            # Kafka answers as soon as it has a record. The embedded broker waits this out.
            fetch_max_wait_ms=250,
            consumer_timeout_ms=5000,
            **options,
        )

    async def start(self) -> None:
        await super().start()
        self._fetcher._records = _Fetches()
        if self._group_id is not None:
            commit_only_as_member(self)

    async def stop(self) -> None:
        await dismantle(super().stop, self._client, self._coordinator, self._fetcher)


class _Fetches(OrderedDict):
    def __setitem__(self, partition: TopicPartition, result: Any) -> None:
        if isinstance(result, FetchResult):
            fetch = result._partition_records
            fetch._records_iterator = runs(partition, fetch)
        super().__setitem__(partition, result)


class Fetched(MemoryRecords):
    """Keeps the bytes that aiokafka's own class hides."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.data = memoryview(data)


fetcher.MemoryRecords = Fetched


def runs(partition: TopicPartition, fetch: PartitionRecords) -> Iterator[Run]:
    start = end = fetch.next_fetch_offset
    fetched, at = fetch._records, 0
    batches: list[Any] = []
    size = 0
    while fetched.has_next():
        stored = fetched.next_batch()
        data = fetched.data[at : at + 12 + int.from_bytes(fetched.data[at + 8 : at + 12])]
        at, end = at + len(data), max(end, stored.next_offset)
        # The embedded broker leaves out the checksum of a transaction's marker.
        if not (stored.is_control_batch or _is_intact(stored, data)):
            raise _unreadable(partition, stored, "their checksum is wrong")
        if _is_committed_data(fetch, stored):
            batches.append(_uncompressed(stored, data))
            size += len(batches[-1])
        if size >= RUN_BYTES or not fetched.has_next():
            try:
                records = Records.unpack(batches, start)
            except ValueError as error:
                raise _unreadable(partition, stored, str(error)) from None
            fetch.next_fetch_offset = end
            yield Run(partition, start, end, records)
            start, batches, size = end, [], 0


def _is_intact(stored: Any, data: memoryview) -> bool:
    if _is_old(data):
        return stored.validate_crc()
    return checksum(data) == int.from_bytes(data[CHECKED_FROM - 4 : CHECKED_FROM])


def _is_old(data: memoryview) -> bool:
    """A topic may still hold records in the format of Kafka 0.10."""
    return data[16] < 2


def _is_committed_data(fetch: PartitionRecords, stored: Any) -> bool:
    if stored.is_transactional:
        fetch._consume_aborted_up_to(stored.base_offset)
        if stored.is_control_batch:
            # Commit or abort, a marker ends its producer's transaction.
            fetch._aborted_producers.discard(stored.producer_id)
        elif stored.producer_id in fetch._aborted_producers:
            return False
    return not stored.is_control_batch


def _uncompressed(stored: Any, data: memoryview) -> Any:
    if _is_old(data):
        builder = DefaultRecordBatchBuilder(2, 0, 0, -1, -1, 0, 2**31 - 1)
        for record in (found := list(stored)):
            builder.append(
                record.offset - found[0].offset, record.timestamp, record.key, record.value, []
            )
        return found[0].offset.to_bytes(8) + builder.build()[8:]
    if codec := stored.compression_type:
        return data[:HEAD_BYTES].tobytes() + _DECODERS[codec - 1](data[HEAD_BYTES:].tobytes())
    return data


def _unreadable(partition: TopicPartition, stored: Any, why: str) -> BrokerError:
    return BrokerError(
        f"Cannot read the records just before offset {stored.next_offset} of {partition.topic}, "
        f"partition {partition.partition}: {why}. If a restart does not mend it, "
        "move the consumer group to that offset."
    )
