"""The unit of work: what was fetched, from one partition or several."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from aiokafka import TopicPartition

from streamjury.intake.readings import Message, Source


class Record(Message, Protocol):
    """aiokafka's compiled record."""

    @property
    def key(self) -> bytes | None: ...

    @property
    def offset(self) -> int: ...

    @property
    def timestamp(self) -> int | None: ...


class Run(NamedTuple):
    """All that there is to read in a partition from the offset `start` to just before `end`.

    Compaction and transactions leave gaps, so a run may hold fewer records than that, or none.
    """

    partition: TopicPartition
    start: int
    end: int
    records: list[Record]

    @property
    def size(self) -> int:
        return len(self.records)

    @property
    def timestamp(self) -> int | None:
        """Of the first record, in milliseconds."""
        return self.records[0].timestamp if self.records else None

    def split(self, count: int) -> tuple["Run", "Run"]:
        middle = self.records[count].offset
        return (
            Run(self.partition, self.start, middle, self.records[:count]),
            Run(self.partition, middle, self.end, self.records[count:]),
        )


@dataclass(slots=True)
class Batch:
    runs: list[Run]
    records: list[Record]
    sources: list[Source]

    @classmethod
    def of(cls, runs: list[Run]) -> "Batch":
        batch = cls(runs, [], [])
        for (topic, partition), _, _, records in runs:
            batch.records += records
            batch.sources += [
                {"topic": topic, "partition": partition, "offset": record.offset}
                for record in records
            ]
        return batch
