"""The message that a dead letter is about."""

from typing import NamedTuple

from aiokafka import TopicPartition

from streamjury.intake.readings import Headers
from streamjury.stream.chores.replay.letters import DeadLetter
from streamjury.stream.chores.snapshot import Snapshot


class Copy(NamedTuple):
    letter: DeadLetter
    partition: int | None
    key: bytes | None
    headers: Headers
    value: bytes | None


async def restore(letter: DeadLetter, source: Snapshot) -> Copy | None:
    """The message, from its dead letter or else from where that points. None if it is gone."""
    partition = TopicPartition(letter.source.topic, letter.source.partition)
    number = partition.partition if partition in source.ends else None
    if not letter.omitted:
        headers = [(header.name, header.value) for header in letter.headers]
        return Copy(letter, number, letter.key, headers, letter.value)
    record = None if number is None else await source.first(partition, letter.source.offset)
    if record and (record.offset, record.timestamp) == (letter.source.offset, letter.timestamp):
        return Copy(letter, number, record.key, record.headers, record.value)
    return None
