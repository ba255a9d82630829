"""What a labelled batch becomes: verdicts and tombstones, dead letters, and counted notices."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from streamjury.intake.readings import Notice, Refusal
from streamjury.kernels import Array
from streamjury.outcomes import Labelled
from streamjury.packed import Packed
from streamjury.settings import Pipeline
from streamjury.stream.delivery.dead_letters import dead_letter
from streamjury.stream.wire.batch import Batch
from streamjury.stream.wire.headers import TRACE_HEADERS, carrying
from streamjury.stream.wire.packing import FRAMING_BYTES, Letters


@dataclass(slots=True)
class Tally:
    """What is counted of a batch's mail."""

    stamps: Array  # of the verdicts' messages, in milliseconds
    labels: Counter[str]
    uncertain: int
    reasons: Counter[str]
    notices: Counter[str]


@dataclass(slots=True)
class Mail:
    letters: dict[str, Letters]  # by topic
    tally: Tally


def sort_mail(
    pipeline: Pipeline, batch: Batch, labelled: Labelled, limits: Mapping[str, int]
) -> Mail:
    """`limits` gives the largest batch, in bytes, that each topic takes."""
    records, unsure = batch.records, labelled.unsure
    traces = carrying(records.headers, TRACE_HEADERS)
    answers = Letters(batch.partitions, records.timestamps, records.keys, labelled.verdicts, traces)
    wanted = {pipeline.output: labelled.verdicts.present}
    if pipeline.forward_deletes:
        deleted = _deleted_keys(answers.keys, labelled)
        answers = replace(
            answers, keys=answers.keys.replace([*deleted], Packed.of(deleted.values()))
        )
        wanted[pipeline.output][[*deleted]] = True
    if pipeline.review:
        wanted[pipeline.review] = unsure

    sizes = answers.keys.lengths + answers.values.lengths + traces.lengths
    fitting = np.ones(len(sizes), bool)
    for topic, rows in wanted.items():
        room = limits[topic] - FRAMING_BYTES
        for row in np.flatnonzero(rows & (sizes > room)).tolist():
            labelled.refuse(row, _too_large(sizes[row], room, topic))
            fitting[row] = False
    letters = {topic: answers.select(rows & fitting) for topic, rows in wanted.items()}

    others = sorted(labelled.others.items())
    refusals = {row: it for row, it in others if isinstance(it, Refusal)}
    if refusals:
        room = limits[pipeline.dead_letters] - FRAMING_BYTES
        letters[pipeline.dead_letters] = _dead_letters(pipeline, batch, refusals, room)
    tally = Tally(
        records.timestamps[labelled.verdicts.present & (records.timestamps > 0)],
        labelled.labels,
        int((unsure & fitting).sum()),
        Counter(refusal.reason for refusal in refusals.values()),
        Counter(it.kind for _, it in others if isinstance(it, Notice)),
    )
    return Mail(letters, tally)


def _deleted_keys(keys: Packed, labelled: Labelled) -> dict[int, bytes]:
    """The key of the verdict that each notice takes back: its own, else the post's id."""
    deleted = {}
    for row, notice in labelled.others.items():
        if isinstance(notice, Notice) and notice.kind in ("delete", "tombstone"):
            if keys[row] is not None:
                deleted[row] = keys[row]
            elif notice.id:
                deleted[row] = notice.id.encode(errors="replace")
    return deleted


def _dead_letters(
    pipeline: Pipeline, batch: Batch, refusals: dict[int, Refusal], room: int
) -> Letters:
    rows = np.array([*refusals])
    written = [
        dead_letter(pipeline.name, batch.records[row], batch.sources[row], refusal, room)
        for row, refusal in refusals.items()
    ]
    keys, values = map(Packed.of, zip(*written, strict=True))
    no_headers = Packed.absent(len(rows))
    return Letters(batch.partitions[rows], batch.records.timestamps[rows], keys, values, no_headers)


def _too_large(size: int, room: int, topic: str) -> Refusal:
    return Refusal(
        "too_large",
        f"The answer, its key and headers take {size:,} bytes, and {topic} has room for {room:,}. "
        "Keep fewer fields, or raise the topic's max.message.bytes.",
    )
