"""The second pass of the tokeniser: folded characters to tokens."""

from functools import cache

import numpy as np

from streamjury.kernels import Array, Arrays, inlined, item, kernel, step
from streamjury.text import idioms, tokens
from streamjury.text.characters import DIGIT, END, SPACE, UPPER
from streamjury.text.keys import MISSING, SEED, build_index, extend, find, keys_of, pack, span_key
from streamjury.text.spans import TAG, TAG_SIGN, next_span
from streamjury.text.words import is_laugh, may_laugh, part_lengths, read_word, squeeze

WIDTH = 4  # of a token while it is made: start, end, kind and key
# The first rows of the idiom table.
_LINK, _MENTION, _LAUGH, _SHOUTED, _STRETCHED = range(5)
_SIEVE = 1 << 14


@cache
def idiom_tables() -> tuple[Array, ...]:
    """The usual spellings end to end, an index of every form, and the token that each form is.

    The last is a sieve: a key whose low bits are not marked in it is no idiom's.
    """
    forms = {
        idioms.LINK: (idioms.LINK, tokens.LINK),
        idioms.MENTION: (idioms.MENTION, tokens.MENTION),
        idioms.LAUGH: (idioms.LAUGH, tokens.WORD),
        idioms.SHOUTED: (idioms.SHOUTED, tokens.STYLE),
        idioms.STRETCHED: (idioms.STRETCHED, tokens.STYLE),
        "xd": (idioms.LAUGH, tokens.WORD),
    }
    forms |= {word: (word, tokens.CONTRAST) for word in idioms.CONTRASTS}
    for word in idioms.NEGATORS + idioms.CONTRACTIONS:
        forms[word] = forms[word.replace("'", "")] = (word, tokens.NEGATOR)
    for usual, (_, others) in idioms.EMOTICONS.items():
        forms |= dict.fromkeys([usual, *others.split()], (usual, tokens.EMOTICON))
    for usual, pictures in idioms.EMOJI.items():
        forms |= dict.fromkeys(pictures, forms[usual])

    words, kinds = zip(*forms.values(), strict=True)
    spellings, bounds = pack(words)
    table = np.column_stack([bounds[:-1], bounds[1:], kinds, keys_of(words)]).astype(np.uint32)
    keys, sieve = keys_of(list(forms)), np.zeros(_SIEVE, np.uint8)
    sieve[keys % _SIEVE] = True
    # Writable, as it would be after pickling: a kernel is compiled anew for the other kind.
    return spellings.copy(), build_index(keys), table, sieve


@step
def cut(chars: Arrays, at: int, tables: Arrays, room: Arrays, made: Array, bounds: Array) -> None:
    """The tokens of each span, and after each text a token for each style that it is typed in."""
    plain, written, classes, _ = chars
    vocabulary, idiom_index, _, sieve = tables
    count = 0
    for text in range(len(bounds) - 1):
        shouted = stretched = in_tag = False
        while True:
            if not in_tag:
                at, count, capitals = _add_plain_words(made, count, chars, at, sieve)
                shouted |= capitals
            if item(plain, at) == END:
                break
            if item(classes, at) == SPACE:
                at, in_tag = at + 1, False
                continue
            start = at
            kind, end = next_span(plain, classes, start, in_tag, idiom_index)
            at, in_tag = end, kind >= TAG_SIGN
            while kind == tokens.PUNCTUATION and plain[at] == plain[end - 1]:
                at += 1
            # Stepping over the usual space here saves a turn of the loop.
            spaced = item(plain, at) == ord(" ")
            at, in_tag = at + spaced, in_tag & (not spaced)

            if kind != tokens.WORD and kind != TAG:
                if kind == tokens.LINK or kind == tokens.MENTION:
                    count = _add_idiom(
                        made, count, _LINK if kind == tokens.LINK else _MENTION, tables
                    )
                elif kind != TAG_SIGN:
                    count = _add(
                        made, count, (start, end, kind, span_key(plain, start, end)), tables
                    )
                continue
            if is_laugh(plain, start, end):
                count = _add_idiom(made, count, _LAUGH, tables)
                continue
            shouted |= _is_shouted(classes, start, end)
            if end - start > 2 and plain[end - 2] == ord("'") and plain[end - 1] == ord("s"):
                end -= 2
            key, is_stretched = read_word(plain, start, end)
            if is_stretched:
                stretched, end = True, squeeze(plain, written, start, end, vocabulary, room[0])
                key = span_key(plain, start, end)
            if kind == tokens.WORD or find(vocabulary, key) != MISSING:
                count = _add(made, count, (start, end, tokens.WORD, key), tables)
            else:
                count = _add_parts(made, count, plain, start, end, tables, room)
        if shouted:
            count = _add_idiom(made, count, _SHOUTED, tables)
        if stretched:
            count = _add_idiom(made, count, _STRETCHED, tables)
        bounds[text + 1], at = count, at + 1


@kernel
def plain_letters(plain: Array, classes: Array) -> Array:
    """Each letter, and 0 for anything else and for the third of three alike."""
    letters = np.empty(len(plain), np.uint32)
    for at in range(2, len(plain)):
        char = item(plain, at)
        third = (char == item(plain, at - 1)) & (char == item(plain, at - 2))
        letters[np.uint64(at)] = char if (item(classes, at) > DIGIT) & (not third) else 0
    return letters


@inlined
def _add_plain_words(
    made: Array, count: int, chars: Arrays, at: int, sieve: Array
) -> tuple[int, int, bool]:
    """A short cut for most words: those to which no rule applies. It stops before any other."""
    plain, _, classes, letters = chars
    shouted = False
    while item(letters, at) != 0:
        key, end = SEED, at
        while item(letters, end) != 0:
            key, end = extend(key, item(letters, end)), end + 1
        after = item(classes, end)
        ended = after == SPACE or (after < DIGIT and item(classes, end + 1) == SPACE)
        if not ended or item(sieve, key & _SIEVE - 1) or may_laugh(plain, at):
            break
        row = np.uint64(count)
        made[row, 0], made[row, 1], made[row, 2], made[row, 3] = at, end, tokens.WORD, key
        shouted |= _is_shouted(classes, at, end)
        at, count = end + (item(plain, end) == ord(" ")), count + 1
    return at, count, shouted


@inlined
def _is_shouted(classes: Array, start: int, end: int) -> bool:
    return item(classes, start + 1) == UPPER and item(classes, end - 1) == UPPER and end - start > 3


@inlined
def _add(made: Array, count: int, token: tuple[int, int, int, int], tables: Arrays) -> int:
    """An idiom takes the place of its token, but follows an emoji."""
    start, end, kind, key = token
    at, idiom = np.uint64(count), find(tables[1], key)
    made[at, 0], made[at, 1], made[at, 2], made[at, 3] = start, end, kind, key
    if idiom == MISSING:
        return count + 1
    return _add_idiom(made, count + (kind == tokens.EMOJI), idiom, tables)


@inlined
def _add_idiom(made: Array, count: int, row: int, tables: Arrays) -> int:
    for column in range(WIDTH):
        made[count, column] = tables[2][row, column]
    return count + 1


@step
def _add_parts(
    made: Array, count: int, plain: Array, start: int, end: int, tables: Arrays, room: Arrays
) -> int:
    part_lengths(plain[start:end], tables[0], room[0], room[1])
    at = start
    while at < end:
        stop = at + room[0][at - start]
        count = _add(made, count, (at, stop, tokens.WORD, span_key(plain, at, stop)), tables)
        at = stop
    return count
