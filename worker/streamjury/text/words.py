"""Mending a word that the vocabulary lacks: a laugh, stretched letters, a run-together hashtag.

The vocabulary's rows go from the commonest word to the rarest, so a lower row is a likelier word.
"""

import math

from streamjury.kernels import Array, inlined, item, step
from streamjury.text.keys import MISSING, SEED, extend, find

LONGEST_TAG = 64
_LONGEST_PART = 20
_SHORT_PARTS_BELOW_ROW = 500
_RUNS_TRIED = 3
_LAUGH_LETTERS = sum(1 << (letter & 31) for letter in b"hjaei")


@inlined
def may_laugh(plain: Array, start: int) -> bool:
    """A first look, at three letters, with no branch to mispredict."""
    letters = 0
    for at in range(start, start + 3):
        letters |= 1 << (item(plain, at) & 31)
    return not letters & ~_LAUGH_LETTERS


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
    """The word's key, and whether it is stretched."""
    key, stretched, last, before = SEED, False, 0, 0
    for at in range(start, end):
        char = item(plain, at)
        key = extend(key, char)
        stretched |= (char == last) & (char == before) & (char > ord("9"))
        last, before = char, last
    return key, stretched


@step
def squeeze(
    plain: Array, written: Array, start: int, end: int, vocabulary: Array, word: Array
) -> int:
    """Cut each run of three letters or more to one or two, whichever gives the likelier word.

    Works in place, and gives the word's new end. `word` is room to try each spelling in.
    """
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


@step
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
        for place in range(length, length + kept):
            out[place] = word[at]
        at, length = at + run, length + kept
    return length


@step
def part_lengths(tag: Array, vocabulary: Array, lengths: Array, costs: Array) -> None:
    """The likeliest reading of a hashtag as known words: the length of the word at each start.

    A hashtag with no such reading is one word. `costs` is room to work in.
    """
    lengths[0] = len(tag)
    if len(tag) > LONGEST_TAG:
        return
    costs[len(tag)] = 0
    for start in range(len(tag) - 1, -1, -1):
        key, costs[start] = SEED, math.inf
        for end in range(start + 1, min(len(tag), start + _LONGEST_PART) + 1):
            key = extend(key, tag[end - 1])
            row = find(vocabulary, key) if costs[end] < costs[start] else MISSING
            if row == MISSING or (end - start < 3 and row > _SHORT_PARTS_BELOW_ROW):
                continue
            # By Zipf's law, a word's probability is about a tenth over its rank.
            cost = costs[end] + math.log(10 * (row + 3))
            if cost < costs[start]:
                costs[start], lengths[start] = cost, end - start
