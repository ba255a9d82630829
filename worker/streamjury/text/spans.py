"""Where each token starts and ends."""

from streamjury.kernels import Array, inlined, item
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

# A part of a hashtag, of which words are made, and the sign before one.
TAG, TAG_SIGN = 255, 254

_LONGEST_EMOTICON = 4
_LONGEST_HOST = 64


@inlined
def next_span(
    plain: Array, classes: Array, at: int, in_tag: bool, idioms: Array
) -> tuple[int, int]:
    """The kind and the end of the span that starts here."""
    first = item(classes, at)
    if first >= DIGIT and in_tag:
        return TAG, _tag_part_end(classes, at)
    if first >= DIGIT:
        end = _word_end(plain, classes, at)
        if _is_link(plain, classes, at, end):
            return tokens.LINK, _next_space(classes, end)
        return tokens.NUMBER if first == DIGIT else tokens.WORD, end

    char, kind, end = item(plain, at), tokens.PUNCTUATION, at + 1
    if first == IDEOGRAPH:
        kind = tokens.WORD
    elif first == PICTURE:
        kind = tokens.EMOJI
    elif first == FIELD_MARK:
        kind, end = tokens.FIELD, _next_space(classes, at)
    elif (char == ord("#") or (char == ord("_") and in_tag)) and classes[end] >= DIGIT:
        kind = TAG_SIGN
    elif char == ord("@") and classes[at - 1] < DIGIT and _in_handle(plain, classes, end):
        kind, end = tokens.MENTION, _handle_end(plain, classes, end)
    else:
        end = _emoticon_end(plain, classes, at, idioms)
        if end == at:
            end += 2 if plain[at + 1] == char else 1
    return kind, end


@inlined
def _word_end(plain: Array, classes: Array, at: int) -> int:
    """An apostrophe joins letters. A point, comma or colon joins digits."""
    while True:
        while item(classes, at) >= DIGIT:
            at += 1
        char = item(plain, at)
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
    if item(plain, end) == ord(":"):
        return plain[end + 1] == ord("/") and plain[end + 2] == ord("/")
    if item(plain, end) != ord(".") or classes[end + 1] < DIGIT:
        return False
    if end - start == 3 and plain[start] == plain[start + 1] == plain[start + 2] == ord("w"):
        return True
    while end - start < _LONGEST_HOST and (classes[end] >= DIGIT or plain[end] == ord(".")):
        end += 1
    return plain[end] == ord("/") and classes[end - 1] == LOWER and classes[end - 2] == LOWER


@inlined
def _next_space(classes: Array, at: int) -> int:
    while item(classes, at) != SPACE and item(classes, at) != PICTURE:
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
