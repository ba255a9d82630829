"""The round trip of labelling: uncertain messages out to a sheet, and corrections back in."""

from collections import Counter
from collections.abc import Sequence
from contextlib import aclosing, suppress
from hashlib import sha256
from typing import Any

from streamjury.errors import DataError
from streamjury.intake.corrections import Correction, read_correction
from streamjury.intake.mapping import primary_language
from streamjury.settings import Pipeline, Settings
from streamjury.stream.chores.messages import Message, send
from streamjury.stream.chores.snapshot import open_snapshot
from streamjury.stream.chores.texts import with_texts
from streamjury.stream.chores.verdicts import by_id, newest_doubted

HEADER = ("text", "label", "predicted", "confidence", "lang", "id", "model")
# Excel's cell holds 32,767 UTF-16 units, and an emoji takes two.
_CELL_BYTES = 2 * 32_000


async def rows_to_label(
    settings: Settings, pipeline: Pipeline, limit: int, since: int | None, below: float
) -> tuple[list[tuple[Any, ...]], Counter[str]]:
    """The rows under `HEADER`, and how many were left out for each reason."""
    corrections, _ = await corrections_on(settings, pipeline)
    corrected = {_plain(it.text) for it in corrections if it.text}
    verdicts = await newest_doubted(settings, pipeline, since, below)
    rows: dict[str, tuple[Any, ...]] = {}
    left_out: Counter[str] = Counter()
    async with aclosing(with_texts(settings, pipeline, verdicts, limit)) as pairs:
        async for verdict, content in pairs:
            if content is None:
                left_out[f"no longer in {pipeline.input}"] += 1
                continue
            text = content.text.encode("utf-16-le", "replace")[:_CELL_BYTES]
            cell = text.decode("utf-16-le", "ignore")
            if (plain := _plain(cell)) in corrected:
                left_out["corrected already"] += 1
            elif plain in rows:
                left_out["repeated"] += 1
            else:
                about = verdict.confidence, content.lang, verdict.id, verdict.model
                rows[plain] = cell, None, verdict.label, *about
            if len(rows) == limit:
                break
    return list(rows.values()), left_out


async def send_corrections(
    settings: Settings, topic: str, corrections: Sequence[Correction]
) -> None:
    """Keyed by their text, so that one sent again meets the same worker, and the latest is last."""
    numbered = enumerate(corrections, 1)
    messages = (Message(f"correction {at}", it.as_json(), _key(it)) for at, it in numbered)
    await send(settings, topic, messages)


async def corrections_on(settings: Settings, pipeline: Pipeline) -> tuple[list[Correction], int]:
    """Those on the feedback topic, the oldest first, and how many messages there are not valid."""
    if not pipeline.feedback:
        return [], 0
    found, messages = [], 0
    async with open_snapshot(settings, pipeline.feedback) as snapshot:
        async for record in snapshot.records():
            if record.value is not None:
                messages += 1
                with suppress(DataError):
                    found.append((record.timestamp or 0, read_correction(record.value)))
    oldest_first = [it for _, it in sorted(found, key=lambda pair: pair[0])]
    return await _completed(settings, pipeline, oldest_first), messages - len(found)


async def _completed(
    settings: Settings, pipeline: Pipeline, corrections: list[Correction]
) -> list[Correction]:
    """One with an id and no text gets its message's, if the topics still hold that."""
    if not (ids := {it.id for it in corrections if it.id and not it.text}):
        return corrections
    verdicts = list((await by_id(settings, pipeline, ids)).values())
    pairs = with_texts(settings, pipeline, verdicts, len(verdicts))
    contents = {verdict.id: content async for verdict, content in pairs}
    return [
        it._replace(text=content.text, lang=it.lang or primary_language(content.lang or ""))
        if not it.text and (content := contents.get(it.id or ""))
        else it
        for it in corrections
    ]


def _plain(text: str) -> str:
    """A spreadsheet may change the ends of lines."""
    return " ".join(text.split())


def _key(correction: Correction) -> bytes | None:
    name = correction.text or correction.id
    return sha256(name.encode()).hexdigest()[:16].encode() if name else None
