"""What a member is: something built from stored parts that scores tokens."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol

from streamjury.kernels import Array
from streamjury.text.tokens import Tokens


@dataclass(frozen=True)
class Parts:
    """All that is stored of a member or a combiner: weights, JSON settings, and whole files."""

    arrays: dict[str, Array] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)


class Compiled(Protocol):
    """A named tuple of tables, whose `score` is a kernel."""

    def score(self, tokens: Tokens) -> Array: ...


class Member(ABC):
    # A costly member is too slow to see every message.
    costly: ClassVar[bool] = False
    compiled: Compiled | None = None

    def __init__(self, parts: Parts) -> None:
        self.parts = parts

    def __reduce__(self) -> tuple[Any, ...]:
        """A member is its parts, also for joblib, which cannot copy an ONNX session."""
        return type(self), (self.parts,)

    @abstractmethod
    def score(self, tokens: Tokens) -> Array:
        """A float32 row for each text and a column for each label. The highest is the vote.

        The scale is that of logits; training calibrates it. A row depends on its text alone.
        """


class TableMember(Member):
    """One that is a kernel over tables. Other kernels can call it."""

    compiled: Compiled

    def score(self, tokens: Tokens) -> Array:
        return self.compiled.score(tokens)
