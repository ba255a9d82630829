"""The second pass of the tokeniser: where each token starts and ends."""

import numpy as np

from streamjury.kernels import Array, inlined, kernel
from streamjury.text import tokens
from streamjury.text.characters import (
    DIGIT,
    FIELD_MARK,
    IDEOGRAPH,
    LOWER,
    PICTURE,
    SPACE,
    UPPER,
)
from streamjury.text.keys import MISSING, SEED, extend, find

# A part of a hashtag. The next pass makes words of it.
TAG = 255

_LONGEST_EMOTICON = 4
_LONGEST_HOST = 64


@kernel
def split(
    plain: Array, classes: Array, bounds: Array, idioms: Array
) -> tuple[Array, Array, Array, Array]:
    """The start, end and kind of each span, and the bounds between texts."""
    starts = np.empty(len(plain), np.int32)
    ends = np.empty(len(plain), np.int32)
    kinds = np.empty(len(plain), np.uint8)
    span_bounds = np.zeros_like(bounds)
    count = 0
    for text in range(len(bounds) - 1):
        at, in_tag = bounds[text], False
        while at < bounds[text + 1]:
            char, kind, start, end = plain[at], tokens.PUNCTUATION, at, at + 1
            if classes[at] == SPACE:
                at, in_tag = end, False
                continue
            if classes[at] >= DIGIT and in_tag:
                kind, end = TAG, _tag_part_end(classes, at)
            elif classes[at] >= DIGIT:
                kind = tokens.NUMBER if classes[at] == DIGIT else tokens.WORD
                end = _word_end(plain, classes, at)
                if _is_link(plain, classes, at, end):
                    kind, end = tokens.LINK, _next_space(classes, end)
            elif classes[at] == IDEOGRAPH:
                kind = tokens.WORD
            elif classes[at] == PICTURE:
                kind = tokens.EMOJI
            elif classes[at] == FIELD_MARK:
                kind, end = tokens.FIELD, _next_space(classes, at)
            elif classes[end] >= DIGIT and (char == ord("#") or (char == ord("_") and in_tag)):
                at, in_tag = end, True
                continue
            elif char == ord("@") and classes[at - 1] < DIGIT and _in_handle(plain, classes, end):
                kind, end = tokens.MENTION, _handle_end(plain, classes, end)
            else:
                end = _emoticon_end(plain, classes, at, idioms)
                if end == at:
                    end += 2 if plain[at + 1] == char else 1

            at, in_tag = end, kind == TAG
            if kind == tokens.PUNCTUATION:
                while plain[at] == plain[end - 1]:
                    at += 1
            starts[count], ends[count], kinds[count] = start, end, kind
            count += 1
        span_bounds[text + 1] = count
    return starts[:count], ends[:count], kinds[:count], span_bounds


@inlined
def _word_end(plain: Array, classes: Array, at: int) -> int:
    """An apostrophe joins letters. A point, comma or colon joins digits."""
    while True:
        while classes[at] >= DIGIT:
            at += 1
        char = plain[at]
        if char == ord("'"):
            joins = classes[at + 1] > DIGIT
        elif char == ord(".") or char == ord(",") or char == ord(":"):
            joins = classes[at - 1] == DIGIT and classes[at + 1] == DIGIT
        else:
            joins = False
        if not joins:
            return at
        at += 1


@inlined
def _tag_part_end(classes: Array, at: int) -> int:
    """#BestDayEver2, #NYCMarathon: a part ends where case changes, or digits start or stop."""
    first = classes[at]
    end = at + 1
    if first == UPPER and classes[end] == LOWER:
        first = LOWER
    while classes[end] == first:
        end += 1
    return end - 1 if first == UPPER and classes[end] == LOWER else end


@inlined
def _is_link(plain: Array, classes: Array, start: int, end: int) -> bool:
    """Whether the word is a scheme, `www`, or the start of a host that has a path."""
    if plain[end] == ord(":"):
        return plain[end + 1] == ord("/") and plain[end + 2] == ord("/")
    if plain[end] != ord(".") or classes[end + 1] < DIGIT:
        return False
    if end - start == 3 and plain[start] == plain[start + 1] == plain[start + 2] == ord("w"):
        return True
    while end - start < _LONGEST_HOST and (classes[end] >= DIGIT or plain[end] == ord(".")):
        end += 1
    return plain[end] == ord("/") and classes[end - 1] == LOWER and classes[end - 2] == LOWER


@inlined
def _next_space(classes: Array, at: int) -> int:
    while classes[at] != SPACE and classes[at] != PICTURE:
        at += 1
    return at


@inlined
def _in_handle(plain: Array, classes: Array, at: int) -> bool:
    return classes[at] >= DIGIT or plain[at] == ord("_")


@inlined
def _handle_end(plain: Array, classes: Array, at: int) -> int:
    """Handles on Bluesky and Mastodon hold a host: @ana.bsky.social, @ana@example.org."""
    while _in_handle(plain, classes, at) or (
        (plain[at] == ord("@") or plain[at] == ord(".") or plain[at] == ord("-"))
        and classes[at + 1] == LOWER
    ):
        at += 1
    return at


@inlined
def _emoticon_end(plain: Array, classes: Array, start: int, idioms: Array) -> int:
    """The end of the longest emoticon here, or `start`. Neither 8:3 nor (see): holds one."""
    before, char = classes[start - 1], plain[start]
    may_touch_a_word = char == ord(":") or char == ord(";") or char == ord("<")
    if before == DIGIT or (before > DIGIT and not may_touch_a_word):
        return start
    key, found = SEED, start
    for at in range(start, start + _LONGEST_EMOTICON):
        if classes[at] == SPACE:
            break
        key = extend(key, plain[at])
        ends_here = classes[at + 1] < DIGIT or plain[at + 1] == plain[at] == ord("d")
        if at > start and ends_here and find(idioms, key) != MISSING:
            found = at + 1
    return found
