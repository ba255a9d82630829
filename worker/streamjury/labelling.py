"""Bytes to verdicts, a batch at a time. The agents and `classify` both call this."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any, TypeAlias

import orjson

from streamjury.intake.readings import Message, Notice, Reader, Refusal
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
    routes = router.route(outcomes)
    read = perf_counter()
    judged = {
        model: model.judge([outcomes[row].text for row in rows], explain=explain)
        for model, rows in routes.items()
    }
    scored = perf_counter()
    labels: Counter[str] = Counter()
    doubts = 0
    for model, verdicts in judged.items():
        labels.update(verdicts.labels)
        for row, best, confidence, scores, uncertain, members, evidence in zip(
            routes[model], *verdicts, strict=True
        ):
            content, source = outcomes[row], sources[row]
            fields = {
                "id": content.id or source_id(source),
                "label": best,
                "confidence": confidence,
                "scores": scores,
                "model": model.id,
                "source": source,
            }
            if uncertain or (content.lang and content.lang not in router.languages):
                fields["uncertain"] = True
                doubts += 1
            if explain:
                fields |= {"members": members, "evidence": evidence}
            if content.extras:
                fields |= {key: kept for key, kept in content.extras.items() if key not in fields}
            outcomes[row] = orjson.dumps(fields)
    seconds = {"read": read - started, "score": scored - read, "write": perf_counter() - scored}
    return Labelled(outcomes, labels, doubts, seconds)


def source_id(source: Source) -> str:
    """The id of a message that has none. It is the same each time the message is delivered."""
    return ":".join(map(str, source.values()))
