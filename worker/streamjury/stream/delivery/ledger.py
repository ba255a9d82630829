"""How far each partition is answered, and the commits that record it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeAlias

from aiokafka import OffsetAndMetadata, TopicPartition

from streamjury.stream.delivery.suspects import Suspects
from streamjury.stream.wire.batch import Batch

Commits: TypeAlias = dict[TopicPartition, OffsetAndMetadata]

COMMIT_SECONDS = 0.5
PROMPT_SECONDS = 0.05
FEW = 1000


class Ledger:
    def __init__(self, write: Callable[[Commits], Awaitable[None]], lock: asyncio.Lock) -> None:
        self._write, self._lock = write, lock
        self.leaving = False
        self._moved = asyncio.Event()
        self.open({})

    def open(self, commits: Commits) -> None:
        self._committed = commits
        self.answered = {partition: commit.offset for partition, commit in commits.items()}
        self.suspects = Suspects(commits)

    def acknowledge(self, batch: Batch) -> None:
        self.answered |= {run.partition: run.end for run in batch.runs}
        self.suspects.answered(batch)
        self._moved.set()

    async def keep_committing(
        self, ends: Callable[[TopicPartition], int | None], readers_wait: bool
    ) -> None:
        """Readers who wait for a commit get it promptly, unless a backlog delays them anyway."""
        while True:
            await self._moved.wait()
            await self.commit()
            backlog = sum((ends(it) or offset) - offset for it, offset in self.answered.items())
            await asyncio.sleep(
                PROMPT_SECONDS if readers_wait and backlog < FEW else COMMIT_SECONDS
            )

    async def commit_again(self) -> None:
        """Even if nothing has changed."""
        self._committed = {}
        await self.commit()

    async def commit(self) -> None:
        async with self._lock:
            self._moved.clear()
            wanted = {
                partition: OffsetAndMetadata(offset, self.suspects.note(partition, self.leaving))
                for partition, offset in self.answered.items()
            }
            if changed := {it: new for it, new in wanted.items() if new != self._committed.get(it)}:
                # If this is cut short, there is no telling what the group now holds.
                self._committed = {it: old for it, old in wanted.items() if it not in changed}
                await self._write(changed)
                self._committed = wanted
