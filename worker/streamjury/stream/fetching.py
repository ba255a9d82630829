"""A consumer that gives runs of aiokafka's compiled records, with no Python step for each one.

This leans on private parts of aiokafka's fetcher. tests/stream/test_hooks.py pins them.
"""

from collections import OrderedDict
from collections.abc import Iterator
from typing import Any

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.consumer.fetcher import FetchResult, PartitionRecords

from streamjury.stream.batch import Record, Run
from streamjury.stream.connection import BrokerError

# A fetch is unpacked a run at a time, since a compressed megabyte can hold hundreds.
RUN_BYTES = 128 << 10
RUN_RECORDS = 1000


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


class _Fetches(OrderedDict):
    def __setitem__(self, partition: TopicPartition, result: Any) -> None:
        if isinstance(result, FetchResult):
            fetch = result._partition_records
            fetch._records_iterator = runs(partition, fetch)
        super().__setitem__(partition, result)


def runs(partition: TopicPartition, fetch: PartitionRecords) -> Iterator[Run]:
    start = end = fetch.next_fetch_offset
    records: list[Record] = []
    size = 0
    while fetch._records.has_next():
        stored = fetch._records.next_batch()
        found = _committed_records(partition, fetch, stored)
        # The broker sends whole batches, so the first may begin before the offset asked for.
        if found and found[0].offset < end:
            found = [record for record in found if record.offset >= end]
        records += found
        size += sum([len(record.value or b"") for record in found])
        end = max(end, stored.next_offset)
        if size >= RUN_BYTES or len(records) >= RUN_RECORDS or not fetch._records.has_next():
            fetch.next_fetch_offset = end
            yield Run(partition, start, end, records)
            start, records, size = end, [], 0


def _committed_records(
    partition: TopicPartition, fetch: PartitionRecords, stored: Any
) -> list[Record]:
    if not stored.validate_crc():
        raise _unreadable(partition, stored, "their checksum is wrong")
    if stored.is_transactional:
        fetch._consume_aborted_up_to(stored.base_offset)
        if stored.is_control_batch:
            # Commit or abort, a marker ends its producer's transaction.
            fetch._aborted_producers.discard(stored.producer_id)
        elif stored.producer_id in fetch._aborted_producers:
            return []
    try:
        return [] if stored.is_control_batch else list(stored)
    except UnicodeDecodeError:
        raise _unreadable(partition, stored, "the name of a header is not UTF-8") from None


def _unreadable(partition: TopicPartition, stored: Any, why: str) -> BrokerError:
    return BrokerError(
        f"Cannot read the records just before offset {stored.next_offset} of {partition.topic}, "
        f"partition {partition.partition}: {why}. If a restart does not mend it, "
        "move the consumer group to that offset."
    )
