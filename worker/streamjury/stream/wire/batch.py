"""The unit of work: what was fetched, from one partition or several."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from aiokafka import TopicPartition

from streamjury.intake.columns import Numbered
from streamjury.intake.readings import Source
from streamjury.kernels import Array
from streamjury.stream.wire.records import Records


class Run(NamedTuple):
    """All that there is to read in a partition from the offset `start` to just before `end`.

    Compaction and transactions leave gaps, so a run may hold fewer records than that, or none.
    """

    partition: TopicPartition
    start: int
    end: int
    records: Records

    @property
    def size(self) -> int:
        return len(self.records)

    @property
    def timestamp(self) -> int | None:
        """Of the first record, in milliseconds."""
        stamp = int(self.records.timestamps[0]) if self.size else -1
        return None if stamp < 0 else stamp

    def split(self, count: int) -> tuple["Run", "Run"]:
        middle = int(self.records.offsets[count])
        return (
            Run(self.partition, self.start, middle, self.records[:count]),
            Run(self.partition, middle, self.end, self.records[count:]),
        )


@dataclass(slots=True)
class Batch:
    runs: list[Run]
    records: Records
    sources: Numbered
    partitions: Array  # of each record

    @classmethod
    def of(cls, runs: list[Run]) -> "Batch":
        records = Records.joined([run.records for run in runs])
        places: list[Source] = [run.partition._asdict() for run in runs]
        run_of = np.arange(len(runs)).repeat([run.size for run in runs])
        partitions = np.array([run.partition.partition for run in runs], np.int64)[run_of]
        return cls(runs, records, Numbered(places, run_of, "offset", records.offsets), partitions)
