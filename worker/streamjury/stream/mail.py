"""What a labelled batch becomes: verdicts and tombstones, dead letters, and counted notices."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import orjson

from streamjury.intake.readings import Notice, Refusal
from streamjury.labelling import Labelled
from streamjury.settings import Pipeline
from streamjury.stream.batch import Batch, Record
from streamjury.stream.dead_letters import dead_letter
from streamjury.stream.packing import FRAMING_BYTES, Letters


@dataclass(slots=True)
class Mail:
    labels: Counter[str]
    uncertain: int
    letters: dict[str, Letters]  # by topic
    reasons: Counter[str] = field(default_factory=Counter)
    notices: Counter[str] = field(default_factory=Counter)

    @property
    def stamps(self) -> np.ndarray:
        """The timestamps of the verdicts, in milliseconds."""
        output = next(iter(self.letters.values()))
        return np.array([stamp for _, stamp, _, verdict in output if stamp and verdict], np.int64)


def sort_mail(
    pipeline: Pipeline, batch: Batch, labelled: Labelled, limits: Mapping[str, int]
) -> Mail:
    """`limits` gives the largest batch, in bytes, that each topic takes."""
    mail = Mail(
        labelled.labels.copy(), labelled.uncertain, {topic: Letters() for topic in pipeline.written}
    )
    room = limits[pipeline.output] - FRAMING_BYTES
    dead_room = limits[pipeline.dead_letters] - FRAMING_BYTES
    output, dead = mail.letters[pipeline.output], mail.letters[pipeline.dead_letters]
    source: Any
    for record, source, outcome in zip(
        batch.records, batch.sources, labelled.outcomes, strict=True
    ):
        key = record.key
        if isinstance(outcome, bytes):
            size = len(outcome) + len(key or b"")
            if size <= room:
                output.append((source["partition"], record.timestamp, key, outcome))
                continue
            _uncount(mail, outcome)
            outcome = _too_large("verdict", size, room, pipeline.output)
        elif isinstance(outcome, Notice):
            key = _deleted_key(record, outcome) if pipeline.forward_deletes else None
            if key is None or len(key) <= room:
                mail.notices[outcome.kind] += 1
                if key is not None:
                    output.append((source["partition"], record.timestamp, key, None))
                continue
            outcome = _too_large("tombstone", len(key), room, pipeline.output)
        key, value = dead_letter(pipeline.name, record, source, outcome, dead_room)
        dead.append((source["partition"], record.timestamp, key, value))
        mail.reasons[outcome.reason] += 1
    return mail


def _deleted_key(record: Record, notice: Notice) -> bytes | None:
    """The key of the verdict that a notice takes back: the notice's own, else the post's id."""
    if notice.kind not in ("delete", "tombstone"):
        return None
    if record.key is None and notice.id:
        return notice.id.encode(errors="replace")
    return record.key


def _uncount(mail: Mail, verdict: bytes) -> None:
    fields = orjson.loads(verdict)
    mail.labels[fields["label"]] -= 1
    mail.uncertain -= fields.get("uncertain") is True and mail.uncertain > 0


def _too_large(what: str, size: int, room: int, topic: str) -> Refusal:
    return Refusal(
        "too_large",
        f"The {what} and its key take {size:,} bytes, and {topic} has room for {room:,}. "
        "Keep fewer fields, or raise the topic's max.message.bytes.",
    )
