"""What intake is given, and the three things that it can make of a message."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeAlias

from streamjury.errors import StreamjuryError
from streamjury.intake.reasons import NoticeKind, Reason

if TYPE_CHECKING:
    from streamjury.intake.columns import Messages, Readings

Kind: TypeAlias = Literal["tweets", "documents"]
Source: TypeAlias = Mapping[str, str | int]  # where a message was read
Headers: TypeAlias = Sequence[tuple[str, bytes | None]]


class Message(Protocol):
    """A Kafka record fits this as it is, so the worker wraps none."""

    @property
    def value(self) -> bytes | None: ...

    @property
    def headers(self) -> Headers: ...


class RawMessage(NamedTuple):
    """A message from a file or from Python."""

    value: bytes | None
    headers: Headers = ()


@dataclass(slots=True)
class Content:
    """A text to label. `extras` go into its verdict: `format`, `truncated`, kept fields."""

    text: str
    id: str | None = None
    lang: str | None = None
    extras: dict[str, Any] | None = None


@dataclass(slots=True)
class Notice:
    """A message that is not a post. `kind` is a short fixed code; `id` names a deleted post."""

    kind: NoticeKind
    id: str | None = None


class Refusal(StreamjuryError):
    """A message that can never be labelled. `reason` is a short fixed code."""

    def __init__(self, reason: Reason, detail: str) -> None:
        # A detail may quote the input, and half an emoji cannot be written as JSON.
        detail = detail.encode(errors="backslashreplace").decode()
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}"


class Unavailable(StreamjuryError):
    """Content cannot be fetched just now. The batch is to be tried again, not dead-lettered."""


Reading: TypeAlias = Content | Notice | Refusal


class Reader(Protocol):
    def read(self, messages: Sequence[Message]) -> list[Reading]:
        """One reading for each message, in order. Raises nothing but `Unavailable`."""

    def skim(self, messages: "Messages") -> "Readings":
        """What a kernel can read of them, with the same result. The rest is left for `read`."""

    def read_texts(self, texts: Sequence[str]) -> list[Reading]:
        """The same for text that is decoded already, whatever encoding it may declare."""

    def close(self) -> None: ...
