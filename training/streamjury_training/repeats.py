"""Texts with the same tokens, such as retweets, or rows that were copied to even out the labels."""

import numpy as np

from streamjury.kernels import Array
from streamjury.text.tokens import Tokens


def group_of_each(tokens: Tokens) -> Array:
    """The groups are numbered in the order in which they first occur."""
    groups: dict[bytes, int] = {}
    texts = np.split(tokens.keys, tokens.bounds[1:-1])
    return np.array([groups.setdefault(keys.tobytes(), len(groups)) for keys in texts])


def without_repeats(tokens: Tokens, targets: Array) -> Array:
    """The first row of each text and label. To be right about a copy is no more evidence."""
    pairs = group_of_each(tokens) * (targets.max() + 1) + targets
    return np.sort(np.unique(pairs, return_index=True)[1])
