"""Bytes to verdicts, a batch at a time. The agents and `classify` both call this."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any, TypeAlias

import orjson

from streamjury.intake.readings import Content, Message, Notice, Reader, Refusal
from streamjury.router import Router

Source: TypeAlias = Mapping[str, str | int]
Outcome: TypeAlias = bytes | Notice | Refusal


@dataclass(slots=True)
class Labelled:
    """One outcome for each message, in order, and what the metrics need to know of them."""

    outcomes: list[Outcome]
    labels: Counter[str]
    uncertain: int
    seconds: dict[str, float]


def label(
    reader: Reader,
    router: Router,
    messages: Sequence[Message],
    sources: Sequence[Source],
    *,
    explain: bool = False,
) -> Labelled:
    """Give each message its verdict as JSON, or say why it has none."""
    started = perf_counter()
    outcomes: list[Any] = reader.read(messages)
    rows = [row for row, reading in enumerate(outcomes) if type(reading) is Content]
    contents: list[Content] = [outcomes[row] for row in rows]
    read = perf_counter()
    verdicts = router.classify(contents, explain=explain)
    scored = perf_counter()
    for row, content, verdict in zip(rows, contents, verdicts, strict=True):
        source = sources[row]
        fields = {
            "id": content.id or source_id(source),
            "label": verdict.label,
            "confidence": verdict.confidence,
            "scores": verdict.scores,
            "model": verdict.model,
            "source": source,
        }
        if verdict.uncertain:
            fields["uncertain"] = True
        if explain:
            fields["members"] = verdict.members
            fields["evidence"] = verdict.evidence
        if content.extras:
            fields |= {name: kept for name, kept in content.extras.items() if name not in fields}
        outcomes[row] = orjson.dumps(fields)
    return Labelled(
        outcomes,
        labels=Counter([verdict.label for verdict in verdicts]),
        uncertain=sum([verdict.uncertain for verdict in verdicts]),
        seconds={"read": read - started, "score": scored - read, "write": perf_counter() - scored},
    )


def source_id(source: Source) -> str:
    """The id of a message that has none. It is the same each time the message is delivered."""
    return ":".join(map(str, source.values()))
