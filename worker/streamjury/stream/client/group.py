"""What a member asks of its group, where aiokafka has no safe public call.

This leans on private parts of its coordinator. test_clients.py and test_late_writes.py, in
tests/stream, pin them.
"""

import asyncio
from collections.abc import Collection
from types import MethodType
from typing import Any

from aiokafka import AIOKafkaConsumer, OffsetAndMetadata, TopicPartition
from aiokafka.errors import KafkaError, NotCoordinatorError, UnknownMemberIdError, for_code
from aiokafka.protocol.commit import OffsetFetchRequest

RETRY_SECONDS = 0.1


async def last_commits(
    consumer: AIOKafkaConsumer, topic: str, partitions: Collection[TopicPartition]
) -> dict[TopicPartition, OffsetAndMetadata]:
    """Where each partition is to be read from: its last commit, or else its oldest message."""
    found = await _committed(consumer, topic, [it.partition for it in partitions])
    if new := [partition for partition in partitions if found[partition].offset < 0]:
        oldest = await consumer.beginning_offsets(new)
        found |= {partition: OffsetAndMetadata(oldest[partition], "") for partition in new}
    return found


def rejoin(consumer: AIOKafkaConsumer) -> None:
    """Ask the group anew which partitions are ours. The listener hears of it as of a rebalance."""
    consumer._coordinator.request_rejoin()


def commit_only_as_member(consumer: AIOKafkaConsumer) -> None:
    """Once dropped, aiokafka commits as an outsider, and a group with no members takes that.

    It would undo the commits of an owner that has come and gone in the meantime.
    """
    coordinator = consumer._coordinator
    commit = coordinator._do_commit_offsets

    # A method, because `dismantle` finds a client's tasks by their `self`.
    async def commit_as_member(self: Any, *arguments: Any) -> None:
        if self.generation < 0 and self._subscription.partitions_auto_assigned():
            raise UnknownMemberIdError(self.group_id)
        await commit(*arguments)

    coordinator._do_commit_offsets = MethodType(commit_as_member, coordinator)


async def _committed(
    consumer: AIOKafkaConsumer, topic: str, numbers: list[int]
) -> dict[TopicPartition, OffsetAndMetadata]:
    """aiokafka takes a coordinator that has moved or is loading for one that knows no commit.

    It would then read the whole topic again.
    """
    coordinator = consumer._coordinator
    request = OffsetFetchRequest(coordinator.group_id, [(topic, numbers)])
    while True:
        await coordinator.ensure_coordinator_known()
        try:
            reply = await coordinator._send_req(request)
            rows = [row for _, rows in reply.topics for row in rows]
            for code in filter(None, [reply.error_code, *(row[-1] for row in rows)]):
                raise for_code(code)(coordinator.group_id)
        except KafkaError as error:
            if not error.retriable:
                raise
            if isinstance(error, NotCoordinatorError):
                coordinator.coordinator_dead()
            await asyncio.sleep(RETRY_SECONDS)
        else:
            return {
                TopicPartition(topic, number): OffsetAndMetadata(offset, note or "")
                for number, offset, note, _ in rows
            }
