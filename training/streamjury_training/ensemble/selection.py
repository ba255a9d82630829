"""Which members earn their place."""

from collections.abc import Collection

from streamjury_training.ensemble.heldout import Heldout
from streamjury_training.ensemble.stacking import cross_validated_loss, pooled


def earners(heldout: Heldout, gain: float, fewest: int, kept: Collection[str] = ()) -> list[str]:
    """Drop members, one at a time, while the stack's log-loss rises by under the share `gain`."""
    members = list(heldout.scores)
    loss = cross_validated_loss(pooled, heldout)
    while len(members) > fewest:
        losses = {
            name: cross_validated_loss(pooled, heldout.of(m for m in members if m != name))
            for name in members
            if name not in kept
        }
        weakest = min(losses, key=losses.__getitem__)
        if losses[weakest] > loss * (1 + gain):
            break
        members.remove(weakest)
        loss = losses[weakest]
    return members
