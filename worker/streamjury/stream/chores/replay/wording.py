"""What the commands print. All that comes from a dead letter is made safe for a terminal."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, get_args

from streamjury.observe.terminal import one_line
from streamjury.settings import Pipeline
from streamjury.stream.chores.replay.letters import DeadLetter, State
from streamjury.stream.chores.replay.sending import Replay
from streamjury.stream.chores.replay.survey import Group

SHOWN_BYTES = 120
LATEST_MILLISECONDS = 253_402_300_799_000  # the end of the year 9999
PASSED = {
    "replayed": "replayed before",
    "returned": "that came back from a replay (--again sends them)",
    "gone": "whose message was too large to keep, and is no longer in the input",
}


def as_json(pipeline: Pipeline, groups: dict[str, Group]) -> Iterator[str]:
    for reason, group in groups.items():
        yield json.dumps(
            {"pipeline": pipeline.name, "reason": reason, "count": group.states.total()}
            | {state: group.states[state] for state in get_args(State)}
            | {"examples": [_example(letter) for letter in group.examples]}
        )


def as_text(pipeline: Pipeline, groups: dict[str, Group]) -> Iterator[str]:
    total = sum(group.states.total() for group in groups.values())
    yield f"{pipeline.name}: {total:,} in {pipeline.dead_letters}"
    for reason, group in groups.items():
        states = ", ".join(f"{count:,} {state}" for state, count in group.states.most_common())
        yield one_line(f"  {reason}: {states}")
        for example in map(_example, group.examples):
            yield one_line(f"    {example['time'] or 'no time'}  {example['source']}")
            yield one_line(f"      {example['detail']}")
            if example["value"] is not None:
                yield one_line(f"      > {example['value']}")


def outcome(replay: Replay, verb: str) -> Iterator[str]:
    yield f"{replay.pipeline.name}: {verb} {replay.sent.total():,} to {replay.pipeline.input}"
    for reason, count in replay.sent.most_common():
        yield one_line(f"  {reason}: {count:,}")
    for why, count in replay.passed.most_common():
        yield f"  left {count:,} {PASSED[why]}"


def _example(letter: DeadLetter) -> dict[str, Any]:
    time = value = None
    if letter.timestamp is not None and 0 <= letter.timestamp <= LATEST_MILLISECONDS:
        time = f"{datetime.fromtimestamp(letter.timestamp // 1000, UTC):%Y-%m-%dT%H:%M:%SZ}"
    if letter.value is not None:
        value = letter.value[:SHOWN_BYTES].decode(errors="backslashreplace")
        value += "..." * (len(letter.value) > SHOWN_BYTES)
    return {"source": str(letter.source), "time": time, "detail": letter.detail, "value": value}
