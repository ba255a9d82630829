"""Features of tokens, as runs of keys: run i is `keys[bounds[i]:bounds[i + 1]]`."""

import math

import numpy as np

from streamjury.kernels import Array, kernel
from streamjury.text.keys import MISSING, SEED, extend, home, pair_key
from streamjury.text.tokens import FIELD, Tokens

SHORTEST_GRAM, LONGEST_GRAM = 3, 5
_LETTERS_READ = 30
_NEGATION = 1
_FADE = 0.96  # of a lead's favour, with each token


@kernel
def pair_keys(keys: Array, negated: Array, bounds: Array) -> tuple[Array, Array]:
    """For each text: each token with the next, and each negated word."""
    pairs = np.empty(2 * len(keys), np.uint32)
    pair_bounds = np.zeros_like(bounds)
    count = 0
    for text in range(len(bounds) - 1):
        end = bounds[text + 1]
        for token in range(bounds[text], end):
            pairs[count] = pair_key(_NEGATION, keys[token])
            count += negated[token]
            if token + 1 < end:
                pairs[count] = pair_key(keys[token], keys[token + 1])
                count += 1
        pair_bounds[text + 1] = count
    return pairs[:count], pair_bounds


@kernel
def gram_keys(plain: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """For each word: its character n-grams, with a space on both sides."""
    lengths = np.minimum(ends - starts, _LETTERS_READ)
    grams = np.empty((LONGEST_GRAM - SHORTEST_GRAM + 1) * lengths.sum(), np.uint32)
    bounds = np.zeros(len(starts) + 1, np.int64)
    count = 0
    for word in range(len(starts)):
        for first in range(-1, lengths[word]):
            key = SEED
            for at in range(first, min(first + LONGEST_GRAM, lengths[word] + 1)):
                key = extend(key, plain[starts[word] + at] if 0 <= at < lengths[word] else ord(" "))
                if at - first + 1 >= SHORTEST_GRAM:
                    grams[count] = key
                    count += 1
        bounds[word + 1] = count
    return grams[:count], bounds


@kernel
def term_weights(keys: Array, bounds: Array) -> Array:
    """1 + log(count) at the first place of each key in its run, and 0 at its other places."""
    weights = np.zeros(len(keys), np.float32)
    longest = np.diff(bounds).max() if len(bounds) > 1 else 0
    size = 1024
    while size < 4 * longest:
        size *= 2
    # A slot that holds a place before the run's start is free, so none has to be cleared.
    firsts = np.full(size, MISSING, np.int32)
    for run in range(len(bounds) - 1):
        start, end = bounds[run], bounds[run + 1]
        for at in range(start, end):
            slot = home(keys[at], size, 0)
            while firsts[slot] >= start and keys[firsts[slot]] != keys[at]:
                slot = (slot + 1) & (size - 1)
            if firsts[slot] < start:
                firsts[slot] = at
            weights[firsts[slot]] += 1
        for at in range(start, end):
            if weights[at] > 1:
                weights[at] = 1 + math.log(weights[at])
    return weights


def word_weights(tokens: Tokens, lead: float) -> Array:
    """Term weights, raised by up to `lead` times near the start of a text or of a field."""
    weights = term_weights(tokens.keys, tokens.bounds)
    if lead:
        _favour_leads(weights, tokens.kinds, tokens.bounds, lead)
    return weights


@kernel
def _favour_leads(weights: Array, kinds: Array, bounds: Array, lead: float) -> None:
    for text in range(len(bounds) - 1):
        favour = lead
        for token in range(bounds[text], bounds[text + 1]):
            if kinds[token] == FIELD:
                favour = lead
            weights[token] *= 1 + favour
            favour = favour * _FADE if favour > 1e-3 else 0.0
