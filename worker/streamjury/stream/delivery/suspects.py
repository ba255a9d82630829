"""Find the message that keeps ending the worker, from notes beside the committed offsets.

A process that dies can write nothing, so each note says beforehand what its death would mean.
Ordinary commits say `open`, and the last one of a graceful leave says nothing. A worker that finds
`open` commits a note before each of its first batches. If it dies there, the next one takes those
messages in smaller batches, and in the end one at a time.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from aiokafka import OffsetAndMetadata, TopicPartition

from streamjury.errors import StreamjuryError
from streamjury.stream.wire.batch import Batch, Run

OPEN = "open"
# More than a worker answers between two commits.
WATCHED_BATCHES = 64
NARROWING = 64
CRASHES_ALONE = 3
_NOTE = re.compile(r"suspect end=(\d+) size=([1-9]\d*) offset=(\d+) crashes=(\d+)")


class Suspicion(NamedTuple):
    """Take `size` messages at a time up to `end`. The one at `offset` has crashed alone."""

    end: int
    size: int
    offset: int = 0
    crashes: int = 0

    def __str__(self) -> str:
        return "suspect " + " ".join(f"{name}={value}" for name, value in self._asdict().items())


class Suspects:
    def __init__(self, commits: Mapping[TopicPartition, OffsetAndMetadata]) -> None:
        self._known = {
            partition: Suspicion(*map(int, match.groups()))
            for partition, commit in commits.items()
            if (match := _NOTE.fullmatch(commit.metadata))
        }
        self._accused: dict[TopicPartition, Suspicion] = {}
        died = self._known or any(commit.metadata == OPEN for commit in commits.values())
        self._watch = WATCHED_BATCHES if died else 0

    def note(self, partition: TopicPartition, leaving: bool) -> str:
        suspicion = self._accused.get(partition) or self._known.get(partition)
        return str(suspicion or ("" if leaving else OPEN))

    def most(self, run: Run) -> int | None:
        """While anything is suspect, a batch is one run at most, and this many of its records."""
        if known := self._of(run):
            return known.size
        return max(run.size, 1) if self._known else None

    def watched(self, batch: Batch) -> bool:
        """Whether a note must be committed before this batch is labelled."""
        return self._watch > 0 or self._of(batch.runs[0]) is not None

    def crashes(self, batch: Batch) -> int | None:
        """How often a message that is tried alone has crashed so. None for any other batch."""
        run, known = batch.runs[0], self._of(batch.runs[0])
        if known is None or known.size > 1 or [it.size for it in batch.runs] != [1]:
            return None
        return known.crashes if known.offset == first_offset(run) else 0

    @contextmanager
    def accusing(self, batch: Batch) -> Iterator[None]:
        """Meanwhile the notes say that a death is this batch's doing."""
        self._accused = self._accusation(batch)
        try:
            yield
        finally:
            self._accused = {}

    @contextmanager
    def labelling(self, batch: Batch) -> Iterator[None]:
        """An unforeseen error counts as a death does. One clean try clears a message's count."""
        try:
            yield
        except StreamjuryError:
            raise
        except Exception:
            self._known |= self._accusation(batch)
            raise
        if self.crashes(batch):
            partition = batch.runs[0].partition
            self._known[partition] = self._known[partition]._replace(crashes=0)

    def answered(self, batch: Batch) -> None:
        if self._of(batch.runs[0]) is None:
            self._watch -= 1
        for run in batch.runs:
            if run.partition in self._known and run.end >= self._known[run.partition].end:
                del self._known[run.partition]

    def _accusation(self, batch: Batch) -> dict[TopicPartition, Suspicion]:
        if (crashes := self.crashes(batch)) is None:
            size = max(1, sum(run.size for run in batch.runs) // NARROWING)
            return {run.partition: Suspicion(run.end, size) for run in batch.runs}
        [run] = batch.runs
        end = self._known[run.partition].end
        return {run.partition: Suspicion(end, 1, first_offset(run), crashes + 1)}

    def _of(self, run: Run) -> Suspicion | None:
        known = self._known.get(run.partition)
        return known if known and run.start < known.end else None


def first_offset(run: Run) -> int:
    return int(run.records.offsets[0])
