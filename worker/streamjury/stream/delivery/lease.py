"""How sure a worker can be that its partitions are still its own.

A commit that the group accepts shows that they were, and renews the session.
"""

import logging
from collections.abc import Awaitable, Callable
from functools import partial
from time import monotonic, time

from streamjury.stream.client.permit import Permit
from streamjury.stream.delivery.ledger import Commits, Ledger

log = logging.getLogger(__name__)

# Shares of a session: how old the last commit may be when a write leaves, and how long that write
# may be stuck. Together they end before the partitions can move.
FRESH, STUCK = 0.5, 0.4


class Lease:
    def __init__(
        self, name: str, commit: Callable[[Commits], Awaitable[None]], session_seconds: float
    ) -> None:
        self._name, self._commit, self._session_seconds = name, commit, session_seconds
        self._renewed: tuple[float, float] | None = None
        self._slow_in_a_row = 0

    async def commit(self, commits: Commits) -> None:
        sent = _clocks()
        await self._commit(commits)
        self._renewed = sent
        self._slow_in_a_row = self._slow_in_a_row + 1 if self._lapsed() else 0
        # One alone is what any outage looks like.
        if self._slow_in_a_row == 2:
            log.warning(
                "%s: commits take over half a session, so verdicts wait for a quicker one. "
                "If this goes on, raise session_seconds.",
                self._name,
            )

    def permit(self, ledger: Ledger) -> Permit:
        """`ledger` must write through `commit`."""
        return Permit(partial(self._renew, ledger), STUCK * self._session_seconds)

    async def _renew(self, ledger: Ledger) -> None:
        while self._lapsed():
            await ledger.commit_again()

    def _lapsed(self) -> bool:
        return self._renewed is None or any(
            now - then > FRESH * self._session_seconds
            for now, then in zip(_clocks(), self._renewed, strict=True)
        )


def _clocks() -> tuple[float, float]:
    """The first stops while the machine sleeps, and the second can be set back."""
    return monotonic(), time()
