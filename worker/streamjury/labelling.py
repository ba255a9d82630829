"""Bytes to verdicts, a batch at a time. The agents and `classify` both call this."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import orjson

from streamjury.intake.guards import attempt
from streamjury.intake.readings import Message, Notice, RawMessage, Reader, Refusal, Source
from streamjury.model import Model
from streamjury.router import Router
from streamjury.verdicts import Verdicts

Outcome: TypeAlias = bytes | Notice | Refusal

_OWN_FIELDS = {"id", "label", "confidence", "scores", "model", "source", "uncertain"}
_ENDINGS = np.array([b"}", b',"uncertain":true}'], object)


class Framing(NamedTuple):
    """Turns a message's value into JSON, and a verdict's JSON into a value.

    Either may raise `Refusal` or `Unavailable`.
    """

    decode: Callable[[bytes], bytes] | None = None
    encode: Callable[[bytes], bytes] | None = None


class Judged(NamedTuple):
    """The texts of a batch that went to one model."""

    model: Model
    texts: Sequence[str]
    verdicts: Verdicts


@dataclass(slots=True)
class Labelled:
    """One outcome for each message, in order, and what the metrics need to know of them."""

    outcomes: list[Outcome]
    labels: Counter[str]
    uncertain: int
    seconds: dict[str, float]
    judged: list[Judged] = field(default_factory=list)

    @classmethod
    def refused(cls, refusals: Sequence[Refusal]) -> "Labelled":
        return cls(list(refusals), Counter(), 0, {})


def label(
    reader: Reader,
    router: Router,
    messages: Sequence[Message],
    sources: Sequence[Source],
    *,
    explain: bool = False,
    framing: Framing = Framing(),  # noqa: B008
) -> Labelled:
    """Give each message its verdict as JSON, or say why it has none."""
    started = perf_counter()
    outcomes: list[Any] = _read(reader, messages, framing)
    routes = router.route(outcomes)
    labelled = Labelled(outcomes, Counter(), 0, {"read": perf_counter() - started, "score": 0})
    for (model, foreign), rows in routes.items():
        scoring = perf_counter()
        texts = [outcomes[row].text for row in rows]
        verdicts = model.judge(texts, explain=explain)
        labelled.judged.append(Judged(model, texts, verdicts))
        verdicts.uncertain[:] |= foreign
        labelled.seconds["score"] += perf_counter() - scoring
        labelled.labels.update(verdicts.label_counts())
        labelled.uncertain += int(verdicts.uncertain.sum())
        _write(outcomes, rows, sources, verdicts, model.id)
        if framing.encode:
            for row in rows:
                outcomes[row] = attempt(framing.encode, outcomes[row])
    labelled.seconds["write"] = perf_counter() - started - sum(labelled.seconds.values())
    return labelled


def _read(reader: Reader, messages: Sequence[Message], framing: Framing) -> list[Any]:
    if framing.decode is None:
        return reader.read(messages)
    values = [message.value and attempt(framing.decode, message.value) for message in messages]
    pairs = zip(values, messages, strict=True)
    plain = [RawMessage(value, it.headers) for value, it in pairs if not isinstance(value, Refusal)]
    readings = iter(reader.read(plain))
    return [value if isinstance(value, Refusal) else next(readings) for value in values]


def _write(
    outcomes: list[Any], rows: list[int], sources: Sequence[Source], verdicts: Verdicts, model: str
) -> None:
    """Put each verdict in the place of its content."""
    explanations = verdicts.explanations or repeat(None)
    endings = _ENDINGS[verdicts.uncertain.astype(int)].tolist()
    join, dumps = b"".join, orjson.dumps
    for row, fields, explanation, ending in zip(
        rows, verdicts.as_json(model), explanations, endings, strict=False
    ):
        content, source = outcomes[row], sources[row]
        if content.extras or explanation:
            ending = _more_fields(content.extras, explanation) + ending
        id = dumps(content.id or source_id(source))
        outcomes[row] = join((b'{"id":', id, b",", fields, b',"source":', dumps(source), ending))


def _more_fields(extras: dict[str, Any] | None, explanation: dict[str, Any] | None) -> bytes:
    """A field kept from the input never takes the name of one of the verdict's own."""
    fields = {name: kept for name, kept in (extras or {}).items() if name not in _OWN_FIELDS}
    fields |= explanation or {}
    return b"," + orjson.dumps(fields)[1:-1] if fields else b""


def source_id(source: Source) -> str:
    """The id of a message that has none. It is the same each time the message is delivered."""
    return ":".join(map(str, source.values()))
