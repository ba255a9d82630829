"""A pipeline's dead letters, each once, and what has become of each."""

import logging
from collections.abc import AsyncGenerator, Collection
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from pydantic import Base64Bytes, BaseModel, Field, NonNegativeInt, ValidationError

from streamjury.settings import Pipeline, Settings
from streamjury.stream.chores.snapshot import open_snapshot
from streamjury.stream.delivery.dead_letters import VERSION

log = logging.getLogger(__name__)

State: TypeAlias = Literal["waiting", "replayed", "returned"]


class Place(BaseModel, frozen=True):
    topic: str
    partition: NonNegativeInt
    offset: NonNegativeInt

    def __str__(self) -> str:
        return f"{self.topic}:{self.partition}:{self.offset}"


class Header(BaseModel):
    name: str
    value: Base64Bytes | None


class DeadLetter(BaseModel):
    version: int = Field(ge=1, le=VERSION)
    reason: str
    detail: str = ""
    source: Place
    timestamp: int | None
    key: Base64Bytes | None = None
    headers: list[Header] = []
    value: Base64Bytes | None = None
    omitted: list[str] = []

    @property
    def identity(self) -> bytes:
        """Of the message. A topic that is made anew uses its offsets again, but at other times."""
        return f"{self.source}@{self.timestamp}".encode()


class Choice(NamedTuple):
    """No reasons means any. Times are the messages' own, in milliseconds."""

    reasons: Collection[str] = ()
    since: int | None = None
    until: int | None = None

    def takes(self, letter: DeadLetter) -> bool:
        time = letter.timestamp or 0
        return (
            (not self.reasons or letter.reason in self.reasons)
            and (self.since is None or self.since <= time)
            and (self.until is None or time < self.until)
        )


@dataclass
class Replays:
    """The compacted topic: a record's key is a message's identity, and its value names the copy."""

    replayed: set[bytes | None]
    copies: set[str]

    @classmethod
    async def read(cls, settings: Settings, pipeline: Pipeline) -> "Replays":
        replays = cls(set(), set())
        async with open_snapshot(settings, pipeline.replayed) as topic:
            async for record in topic.records():
                replays.replayed.add(record.key)
                replays.copies.add((record.value or b"").decode(errors="replace"))
        return replays

    def state(self, letter: DeadLetter) -> State:
        if letter.identity in self.replayed:
            return "replayed"
        return "returned" if str(letter.source) in self.copies else "waiting"


async def find_letters(
    settings: Settings, pipeline: Pipeline, choice: Choice
) -> AsyncGenerator[tuple[DeadLetter, State], None]:
    """Those about the pipeline's own input, so that no letter can steer a replay elsewhere."""
    replays = await Replays.read(settings, pipeline)
    seen: set[bytes] = set()
    others = 0
    async with open_snapshot(settings, pipeline.dead_letters) as topic:
        if not topic.ends:
            log.warning("There is no topic %s yet", pipeline.dead_letters)
        async for record in topic.records(choice.since):
            letter = _parse(record.value)
            if letter is None or letter.source.topic != pipeline.input:
                others += 1
            elif choice.takes(letter) and letter.identity not in seen:
                seen.add(letter.identity)
                yield letter, replays.state(letter)
    if others:
        log.warning(
            "%s holds other records than dead letters of %s. They are left alone: %d",
            pipeline.dead_letters,
            pipeline.input,
            others,
        )


def _parse(value: bytes | None) -> DeadLetter | None:
    try:
        return DeadLetter.model_validate_json(value or b"")
    except ValidationError:
        return None
