"""How many messages go into a batch: many while they are quick, few while they are slow.

A stop or a rebalance waits for the batches in hand, and health is judged by batches finished.
"""

from collections import deque

from streamjury.intake.readings import Kind
from streamjury.stream.wire.batch import Run

MOST: dict[Kind, int] = {"tweets": 4000, "documents": 1500}
BYTES = 2 << 20
SECONDS = 1.0
GROWTH = 4


class Pace:
    def __init__(self, kind: Kind) -> None:
        self._most = MOST[kind]
        self._size = GROWTH
        self._taken: deque[int] = deque()

    def take(self, waiting: deque[Run], most: int | None = None) -> list[Run]:
        """Remove one batch's worth from the front of the queue, or `most` of its first run."""
        runs: list[Run] = []
        room = size = min(self._size, most or self._size)
        weight = 0
        while waiting and room and weight < BYTES and not (most and runs):
            run = waiting.popleft()
            if run.size > room:
                run, rest = run.split(room)
                waiting.appendleft(rest)
            runs.append(run)
            room, weight = room - run.size, weight + run.records.weight
        self._taken.append(size - room)
        return runs

    def labelled(self, seconds: float) -> None:
        """Of the oldest batch taken. Delivery does not count: smaller batches help no broker."""
        taken = self._taken.popleft()
        if seconds > SECONDS:
            self._size = max(1, int(taken * SECONDS / seconds))
        else:
            self._size = min(self._most, max(self._size, taken * GROWTH))
