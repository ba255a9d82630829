"""Mending a word that the vocabulary lacks: a laugh, stretched letters, a run-together hashtag.

The vocabulary's rows go from the commonest word to the rarest, so a lower row is a likelier word.
"""

import math

import numpy as np

from streamjury.kernels import Array, inlined, kernel
from streamjury.text.keys import MISSING, SEED, extend, find

_LONGEST_TAG = 64
_LONGEST_PART = 20
_SHORT_PARTS_BELOW_ROW = 500
_RUNS_TRIED = 3


@inlined
def is_laugh(plain: Array, start: int, end: int) -> bool:
    """hahaha, jajaj, ahahah, jejeje: two breaths or more, and one vowel."""
    breaths, vowel = 0, 0
    for at in range(start, end):
        char = plain[at]
        if char == ord("h") or char == ord("j"):
            breaths += char != plain[at - 1]
        elif vowel == 0 and (char == ord("a") or char == ord("e") or char == ord("i")):
            vowel = char
        elif char != vowel:
            return False
    return breaths >= 2 and vowel != 0 and end - start >= 4


@inlined
def read_word(plain: Array, start: int, end: int) -> tuple[int, bool]:
    """The word's key, and whether it is stretched. One loop, as the end of each is mispredicted."""
    key, stretched, last, before = SEED, False, 0, 0
    for at in range(start, end):
        char = plain[np.uint64(at)]
        key = extend(key, char)
        stretched |= (char == last) & (char == before) & (char > ord("9"))
        last, before = char, last
    return key, stretched


@kernel
def squeeze(plain: Array, written: Array, start: int, end: int, vocabulary: Array) -> int:
    """Cut each run of three letters or more to one or two, whichever gives the likelier word.

    Works in place, and gives the word's new end.
    """
    word = np.empty(end - start, np.int32)
    best_choice, best_row = 0, MISSING
    for choice in range(1 << _RUNS_TRIED):
        key = SEED
        for char in word[: _shorten(plain[start:end], choice, word)]:
            key = extend(key, char)
        row = find(vocabulary, key)
        if row != MISSING and (best_row == MISSING or row < best_row):
            best_choice, best_row = choice, row
    length = _shorten(plain[start:end], best_choice, word)
    for at in range(length):
        plain[start + at] = written[start + at] = word[at]
    return start + length


@kernel
def _shorten(word: Array, doubled: int, out: Array) -> int:
    """Each bit of `doubled` says whether the next long run keeps two letters."""
    at = length = 0
    while at < len(word):
        run = 1
        while at + run < len(word) and word[at + run] == word[at]:
            run += 1
        kept = run
        if run > 2 and word[at] > ord("9"):
            kept, doubled = 1 + (doubled & 1), doubled >> 1
        out[length : length + kept] = word[at]
        at, length = at + run, length + kept
    return length


@kernel
def part_lengths(tag: Array, vocabulary: Array) -> Array:
    """The likeliest reading of a hashtag as known words: the length of the word at each start.

    A hashtag with no such reading is one word.
    """
    lengths = np.full(len(tag), len(tag), np.int32)
    if len(tag) > _LONGEST_TAG:
        return lengths
    costs = np.full(len(tag) + 1, np.inf)
    costs[-1] = 0
    for start in range(len(tag) - 1, -1, -1):
        key = SEED
        for end in range(start + 1, min(len(tag), start + _LONGEST_PART) + 1):
            key = extend(key, tag[end - 1])
            row = find(vocabulary, key) if costs[end] < costs[start] else MISSING
            if row == MISSING or (end - start < 3 and row > _SHORT_PARTS_BELOW_ROW):
                continue
            # By Zipf's law, a word's probability is about a tenth over its rank.
            cost = costs[end] + math.log(10 * (row + 3))
            if cost < costs[start]:
                costs[start], lengths[start] = cost, end - start
    return lengths
