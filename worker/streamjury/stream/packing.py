"""Outgoing records, written straight into aiokafka's compiled batch builder.

This leans on private parts of aiokafka's `BatchBuilder`. tests/stream/test_hooks.py pins them.
"""

from collections.abc import Iterator
from typing import TypeAlias

from aiokafka.producer.message_accumulator import BatchBuilder

from streamjury.stream.partitioner import partitions_of

# The input's partition, then timestamp, key and value. A plain tuple is the quickest to make.
Letter: TypeAlias = tuple[int, int | None, bytes | None, bytes | None]

# The most that Kafka adds to a key and a value, when they are alone in a batch.
FRAMING_BYTES = 100


class Letters(list[Letter]):
    """The records for one topic."""

    def answering(self, partition: int) -> "Letters":
        """Those that answer one partition of the input."""
        return Letters(letter for letter in self if letter[0] == partition)

    def pack(
        self, partitions: int, limit: int, transactional: bool = False
    ) -> dict[int, list[BatchBuilder]]:
        """For each partition of the topic, its batches in order."""
        piles = by_partition(self, partitions)
        return {
            partition: list(pack(pile, limit, transactional)) for partition, pile in piles.items()
        }


def by_partition(letters: list[Letter], count: int) -> dict[int, list[Letter]]:
    """A key picks the partition as in Kafka. A letter with none follows its input's partition."""
    keyed = iter(partitions_of([key for _, _, key, _ in letters if key is not None], count))
    piles: list[list[Letter]] = [[] for _ in range(count)]
    for letter in letters:
        piles[letter[0] % count if letter[2] is None else next(keyed)].append(letter)
    return {partition: pile for partition, pile in enumerate(piles) if pile}


def pack(letters: list[Letter], limit: int, transactional: bool = False) -> Iterator[BatchBuilder]:
    """The letters in order, in as few batches of at most `limit` bytes as will hold them."""
    no_headers: list[tuple[str, bytes]] = []
    while letters:
        batch = BatchBuilder(limit, 0, is_transactional=transactional)
        append, count = batch._builder.append, 0
        for _, timestamp, key, value in letters:
            if append(count, timestamp, key, value, no_headers) is None:
                break
            count += 1
        batch._relative_offset = count
        letters = letters[count:]
        yield batch
