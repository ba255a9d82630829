"""Choosing the tokens that a costly member reads of a long text."""

import numpy as np

from streamjury.text.tokens import Tokens

_WINDOW = 16


def sample(tokens: Tokens, limit: int) -> Tokens:
    """At most `limit` tokens of each text, in their order.

    Half are its opening, where titles are. The rest are evenly spaced windows, up to its end.
    """
    lengths = np.diff(tokens.bounds)
    long = lengths > limit
    if not long.any():
        return tokens
    places = np.arange(limit)
    windows = np.maximum((places - (limit + 1) // 2) // _WINDOW + 1, 0)
    skipped = (lengths[long, None] - limit) * windows // max(windows[-1], 1)
    kept = np.repeat(~long, lengths)
    kept[tokens.bounds[:-1][long, None] + places + skipped] = True
    return tokens.keep(kept)
