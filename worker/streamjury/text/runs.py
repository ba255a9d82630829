"""Runs: run i of an array is `array[bounds[i]:bounds[i + 1]]`."""

import numpy as np

from streamjury.kernels import Array, item, kernel

# A table's row is asked for this many steps before it is read.
AHEAD = 48


@kernel
def choose(mask: Array, bounds: Array) -> tuple[Array, Array]:
    """The places where `mask` is true, and the runs' bounds among those. AHEAD zeros follow them.

    A loop over these has no branch to mispredict.
    """
    places, among = np.empty(len(mask) + AHEAD, np.uint32), np.empty(len(bounds), np.int64)
    count = among[0] = 0
    for run in range(len(bounds) - 1):
        for at in range(bounds[run], bounds[run + 1]):
            places[np.uint64(count)] = at
            count += item(mask, at)
        among[run + 1] = count
    for at in range(AHEAD):
        places[np.uint64(count + at)] = 0
    return places[: count + AHEAD], among
