"""Bytes to verdicts, a batch at a time. The agents, `classify` and the page all call this."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any, NamedTuple

from streamjury.intake.columns import Messages, Readings
from streamjury.intake.guards import attempt
from streamjury.intake.readings import Message, RawMessage, Reader, Refusal, Source
from streamjury.outcomes import Judged, Labelled, Part
from streamjury.packed import Packed
from streamjury.router import Router
from streamjury.verdict_json import write_verdicts


class Framing(NamedTuple):
    """Turns a message's value into JSON, and a verdict's JSON into a value.

    Either may raise `Refusal` or `Unavailable`.
    """

    decode: Callable[[bytes], bytes] | None = None
    encode: Callable[[bytes], bytes] | None = None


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
    readings = (
        _decode(reader, messages, framing.decode) if framing.decode else _read(reader, messages)
    )
    read, parts = perf_counter(), []
    for (model, foreign), rows in router.route(readings).items():
        texts = readings.texts.select(rows)
        verdicts = model.judge(texts, explain=explain)
        if foreign:
            verdicts.uncertain[:] = True
        parts.append((rows, Judged(model, texts, verdicts)))
    scored = perf_counter()
    labelled = Labelled(_write(parts, readings, sources), readings.others, parts)
    if framing.encode:
        _encode(labelled, framing.encode)
    written = perf_counter()
    labelled.seconds = {"read": read - started, "score": scored - read, "write": written - scored}
    return labelled


def _read(reader: Reader, messages: Sequence[Message]) -> Readings:
    if isinstance(messages, Messages):
        readings = reader.skim(messages)
        rows = (~readings.texts.present).nonzero()[0]
        if len(rows):
            readings.fill(rows.tolist(), reader.read(messages.select(rows)))
    else:
        readings = Readings.unread(len(messages))
        readings.fill(range(len(messages)), reader.read(messages))
    return readings


def _decode(
    reader: Reader, messages: Sequence[Message], decode: Callable[[bytes], bytes]
) -> Readings:
    plain: dict[int, Message] = {}
    readings = Readings.unread(len(messages))
    for row, message in enumerate(messages):
        value = message.value and attempt(decode, message.value)
        if isinstance(value, Refusal):
            readings.others[row] = value
        else:
            plain[row] = RawMessage(value, message.headers)
    readings.fill(plain, reader.read(list(plain.values())))
    return readings


def _write(parts: list[Part], readings: Readings, sources: Sequence[Source]) -> Packed:
    whole = None
    for rows, (model, _, verdicts) in parts:
        own = write_verdicts(model.id, verdicts, rows, readings, sources)
        whole = own if whole is None else whole.replace(rows, own.select(rows))
    return whole or Packed.absent(len(sources))


def _encode(labelled: Labelled, encode: Callable[[bytes], bytes]) -> None:
    values: list[Any] = [verdict and attempt(encode, verdict) for verdict in labelled.verdicts]
    labelled.verdicts = Packed.of(None if isinstance(it, Refusal) else it for it in values)
    labelled.others |= {row: it for row, it in enumerate(values) if isinstance(it, Refusal)}
