"""Labelling such that a crash is put down to the right message, and to no other."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack

from streamjury.errors import StreamjuryError
from streamjury.intake.readings import Refusal
from streamjury.outcomes import Labelled
from streamjury.stream.delivery.suspects import CRASHES_ALONE, first_offset
from streamjury.stream.delivery.tenure import Tenure
from streamjury.stream.wire.batch import Batch

log = logging.getLogger(__name__)

CRASHED = (
    f"The worker ended {CRASHES_ALONE} times while it labelled this message alone. If it ran out "
    "of memory, give it more and replay this. Otherwise please report it."
)


class Trial:
    """`floor` has a lock for each pipeline of the process, which is held while it labels."""

    def __init__(
        self, name: str, attempt: Callable[[Batch], Awaitable[Labelled]], floor: list[asyncio.Lock]
    ) -> None:
        self._name, self._attempt, self._floor = name, attempt, floor
        self._own = asyncio.Lock()
        floor.append(self._own)

    async def label(self, tenure: Tenure, batch: Batch) -> Labelled:
        ledger, suspects = tenure.ledger, tenure.ledger.suspects
        if not suspects.watched(batch):
            async with self._own:
                with suspects.labelling(batch):
                    return await self._attempt(batch)
        await tenure.hand.reach(batch)
        crashes = suspects.crashes(batch)
        if crashes is not None and crashes >= CRASHES_ALONE:
            return self._convict(batch)
        async with AsyncExitStack() as stack:
            for lock in [self._own] if crashes is None else self._floor:
                await stack.enter_async_context(lock)
            with suspects.accusing(batch):
                await ledger.commit()
                with suspects.labelling(batch):
                    outcome = await _outcome(self._attempt(batch))
            if crashes is not None:
                # Whatever befalls the worker from here on is not this message's doing.
                await ledger.commit()
        if isinstance(outcome, StreamjuryError):
            raise outcome
        return outcome

    def _convict(self, batch: Batch) -> Labelled:
        [run] = batch.runs
        place = f"partition {run.partition.partition}, offset {first_offset(run)}"
        log.error("%s: the message at %s keeps crashing, so it is a dead letter", self._name, place)
        return Labelled.refused([Refusal("crashed", CRASHED)])


async def _outcome(attempt: Awaitable[Labelled]) -> Labelled | StreamjuryError:
    """An error that the worker can name, such as a store that is down, is no crash."""
    try:
        return await attempt
    except StreamjuryError as error:
        return error
