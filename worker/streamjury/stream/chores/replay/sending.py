"""Replay. Copies and the records of them are one transaction, so neither is ever alone."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field

from aiokafka import AIOKafkaProducer

from streamjury.settings import Pipeline, Settings
from streamjury.stream.chores.messages import confirm, discard, open_producer
from streamjury.stream.chores.replay.copies import Copy, restore
from streamjury.stream.chores.replay.letters import Choice, Place, find_letters
from streamjury.stream.chores.snapshot import open_snapshot
from streamjury.stream.client.closing import close
from streamjury.stream.client.topics import prepare_topic

COPIES_AT_ONCE = 1000
BYTES_AT_ONCE = 8 << 20
# The transaction of a replay that was killed holds the worker back for this long.
TRANSACTION_SECONDS = 30


@dataclass
class Replay:
    """`sent` counts by reason. `passed` counts by state, or as `gone` if the message is."""

    settings: Settings
    pipeline: Pipeline
    choice: Choice
    again: bool = False
    sent: Counter[str] = field(default_factory=Counter)
    passed: Counter[str] = field(default_factory=Counter)

    async def rehearse(self) -> None:
        async for copies in self._copies():
            self.sent.update(copy.letter.reason for copy in copies)

    async def perform(self) -> None:
        # Starting it ends any earlier replay, so the records are read only after that.
        producing = open_producer(
            self.settings,
            transactional_id=f"streamjury.{self.pipeline.replayed}",
            transaction_timeout_ms=TRANSACTION_SECONDS * 1000,
            # A message may have fitted its topic only because it was compressed.
            compression_type="gzip",
        )
        async with producing as producer, aclosing(self._copies()) as piles:
            async for copies in piles:
                if not self.sent:
                    await prepare_topic(self.settings, self.pipeline.replayed, compacted=True)
                try:
                    await asyncio.wait_for(self._send(producer, copies), TRANSACTION_SECONDS)
                except BaseException:
                    await close(producer.abort_transaction)
                    raise
                self.sent.update(copy.letter.reason for copy in copies)

    async def _send(self, producer: AIOKafkaProducer, copies: list[Copy]) -> None:
        topic, replays = self.pipeline.input, self.pipeline.replayed
        await producer.begin_transaction()
        receipts = [
            await producer.send(topic, it.value, it.key, it.partition, headers=list(it.headers))
            for it in copies
        ]
        entries = []
        try:
            for copy, receipt in zip(copies, receipts, strict=True):
                at = await confirm(topic, f"the copy of {copy.letter.source}", receipt)
                place = str(Place(topic=topic, partition=at.partition, offset=at.offset))
                entries.append(await producer.send(replays, place.encode(), copy.letter.identity))
            # aiokafka would commit a transaction in which a send had failed.
            for entry in entries:
                await confirm(replays, "a record", entry)
        finally:
            discard(receipts + entries)
        await producer.commit_transaction()

    async def _copies(self) -> AsyncGenerator[list[Copy], None]:
        wanted = ("waiting", "returned") if self.again else ("waiting",)
        pile, size = [], 0
        async with (
            open_snapshot(self.settings, self.pipeline.input) as source,
            aclosing(find_letters(self.settings, self.pipeline, self.choice)) as letters,
        ):
            async for letter, state in letters:
                if state not in wanted:
                    self.passed[state] += 1
                elif copy := await restore(letter, source):
                    pile.append(copy)
                    size += len(copy.value or b"")
                else:
                    self.passed["gone"] += 1
                if len(pile) >= COPIES_AT_ONCE or size >= BYTES_AT_ONCE:
                    yield pile
                    pile, size = [], 0
        if pile:
            yield pile
