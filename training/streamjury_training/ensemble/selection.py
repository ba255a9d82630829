"""Which members earn their place."""

from collections.abc import Mapping

from streamjury_training.ensemble.heldout import Heldout
from streamjury_training.ensemble.stacking import cross_validated_loss, pooled


def earners(heldout: Heldout, dues: Mapping[str, float], fewest: int) -> list[str]:
    """Drop members, the worst first, that lower the stack's log-loss by under their due share.

    A member with no due stays.
    """
    members = list(heldout.scores)
    while len(members) > fewest:
        loss = cross_validated_loss(pooled, heldout.of(members))
        surpluses = {
            name: cross_validated_loss(pooled, heldout.of(m for m in members if m != name)) / loss
            - (1 + dues[name])
            for name in members
            if name in dues
        }
        weakest = min(surpluses, key=surpluses.__getitem__)
        if surpluses[weakest] > 0:
            break
        members.remove(weakest)
    return members
