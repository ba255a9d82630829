"""Features of tokens, as runs of keys: run i is `keys[bounds[i]:bounds[i + 1]]`."""

import math
import random

import numpy as np

from streamjury.kernels import Array, item, kernel
from streamjury.text.keys import MISSING, SEED, extend, home, pair_key
from streamjury.text.tokens import FIELD, Tokens

_LETTERS_READ = 30
_NEGATION = 1
_FADE = 0.96  # of a lead's favour, with each token
_ROOMY = 8192  # slots that stay in the nearest cache
_DAMPED = np.array([0, *1 + np.log(np.arange(1, 64))], np.float32)


@kernel
def pair_keys(keys: Array, negated: Array, bounds: Array) -> tuple[Array, Array]:
    """For each text: each token with the next, and each negated word."""
    pairs = np.empty(2 * len(keys), np.uint32)
    pair_bounds = np.zeros_like(bounds)
    count = 0
    for text in range(len(bounds) - 1):
        end = bounds[text + 1]
        for token in range(bounds[text], end):
            if item(negated, token):
                pairs[np.uint64(count)] = pair_key(_NEGATION, item(keys, token))
                count += 1
            if token + 1 < end:
                pairs[np.uint64(count)] = pair_key(item(keys, token), item(keys, token + 1))
                count += 1
        pair_bounds[text + 1] = count
    return pairs[:count], pair_bounds


@kernel
def gram_keys(plain: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """For each word: its character n-grams of 3, 4 and 5, with a space on both sides."""
    letters = 0
    for word in range(len(starts)):
        letters += min(ends[word] - starts[word], _LETTERS_READ)
    grams, bounds = np.empty(3 * letters + 2, np.uint32), np.zeros(len(starts) + 1, np.int64)
    spaced = np.full(_LETTERS_READ + 4, ord(" "), np.int32)
    count = 0
    for word in range(len(starts)):
        length = min(ends[word] - starts[word], _LETTERS_READ)
        for at in range(length):
            spaced[at + 1] = item(plain, starts[word] + at)
        spaced[length + 1] = ord(" ")
        for first in range(length):
            key = extend(extend(SEED, spaced[first]), spaced[first + 1])
            for more in range(3):
                grams[np.uint64(count)] = key = extend(key, spaced[first + 2 + more])
                count += first + more < length
        bounds[word + 1] = count
    return grams[:count], bounds


@kernel
def term_weights(keys: Array, bounds: Array) -> Array:
    """1 + log(count) at the first place of each key in its run, and 0 at its other places."""
    size = 1
    for run in range(len(bounds) - 1):
        length = bounds[run + 1] - bounds[run]
        size = max(size, min(32 * length, _ROOMY), 2 * length)
    # A slot holds a place. One before the run's start is free, so none is ever cleared.
    slots, firsts = np.full(size, MISSING, np.int32), np.empty(len(keys), np.uint32)
    # So that nobody can choose words that crowd together. The weights do not depend on it.
    salt = int(random.random() * 2**32)
    for at in range(len(keys)):
        firsts[at] = home(keys[at] ^ salt, size)
    for run in range(len(bounds) - 1):
        start = bounds[run]
        for at in range(start, bounds[run + 1]):
            slot = item(firsts, at) & 0xFFFFFFFF
            while True:
                held = np.int64(item(slots, slot))
                # In bits, as a branch on a word's being new is mispredicted half of the time.
                first = held ^ (held ^ at) & (held - start) >> 63
                if item(keys, first) == item(keys, at):
                    break
                slot = slot + 1 if slot + 1 < size else 0
            slots[np.uint64(slot)] = firsts[np.uint64(at)] = first
    counts = np.zeros(len(keys), np.uint32)
    for at in range(len(keys)):
        counts[firsts[at]] += 1
    weights = np.empty(len(keys), np.float32)
    for at, count in enumerate(counts):
        weights[at] = _DAMPED[count] if count < len(_DAMPED) else 1 + math.log(count)
    return weights


@kernel
def word_weights(tokens: Tokens, lead: float) -> Array:
    """Term weights, raised by up to `lead` times near the start of a text or of a field."""
    weights = term_weights(tokens.keys, tokens.bounds)
    for text in range(len(tokens.bounds) - 1 if lead else 0):
        favour = lead
        for token in range(np.uint64(tokens.bounds[text]), np.uint64(tokens.bounds[text + 1])):
            if tokens.kinds[token] == FIELD:
                favour = lead
            weights[token] *= 1 + favour
            favour = favour * _FADE if favour > 1e-3 else 0.0
    return weights
