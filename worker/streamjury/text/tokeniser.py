"""The tokeniser: fold characters, split them into spans, then resolve spans into tokens."""

from collections.abc import Sequence
from functools import cache
from typing import TypeAlias

import numpy as np

from streamjury.kernels import Array, inlined, item, kernel, step
from streamjury.text import idioms, tokens
from streamjury.text.characters import END, SPACE, UPPER, character_table, fold
from streamjury.text.keys import MISSING, build_index, find, find_all, keys_of, pack, span_key
from streamjury.text.spans import TAG, TAG_SIGN, next_span, read_word
from streamjury.text.texts import Texts
from streamjury.text.tokens import Tokens
from streamjury.text.words import LONGEST_TAG, is_laugh, part_lengths, squeeze

NEGATION_REACH = 3

Arrays: TypeAlias = tuple[Array, ...]

# The first rows of the idiom table.
_LINK, _MENTION, _LAUGH, _SHOUTED, _STRETCHED = range(5)
_WIDTH = 4  # of a token while it is made: start, end, kind and key


class Tokeniser:
    """`vocabulary` holds the keys of the known words, from the commonest to the rarest."""

    def __init__(self, vocabulary: Array) -> None:
        self.vocabulary = vocabulary
        self._index = build_index(vocabulary)

    def __call__(self, texts: Sequence[str]) -> Tokens:
        normal = Texts.encode(texts).normalised()
        tables = character_table(), self._index, *_idioms()
        return Tokens(*_tokenise(normal.buffer, normal.spans, *tables))


@cache
def _idioms() -> tuple[Array, Array, Array]:
    """The usual spellings end to end, an index of every form, and the token that each form is."""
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
    return spellings, build_index(keys_of(list(forms))), table


@kernel
def _tokenise(
    buffer: Array,
    spans: Array,
    characters: Array,
    vocabulary: Array,
    spellings: Array,
    idiom_index: Array,
    idiom_table: Array,
) -> tuple[Array, ...]:
    """The fields of `Tokens`. A text has at most a token for each byte, and two for its style."""
    longest, size = LONGEST_TAG, len(spellings) + 2 * len(spans) + 1
    for text in range(len(spans)):
        longest = max(longest, spans[text, 1] - spans[text, 0])
        size += spans[text, 1] - spans[text, 0]
    written, plain = np.empty(size, np.int32), np.empty(size, np.int32)
    classes = np.empty(size, np.uint8)
    for at in range(len(spellings)):
        written[at] = plain[at] = spellings[at]
    fold(buffer, spans, characters, written, plain, classes, len(spellings))

    made, bounds = np.empty((size, _WIDTH), np.uint32), np.zeros(len(spans) + 1, np.int64)
    tables = vocabulary, idiom_index, idiom_table
    room = np.empty(longest, np.int32), np.empty(LONGEST_TAG + 1)
    _cut((plain, written, classes), len(spellings) + 1, tables, room, made, bounds)

    count = bounds[-1]
    starts, ends = np.empty(count, np.int32), np.empty(count, np.int32)
    kinds, keys = np.empty(count, np.uint8), np.empty(count, np.uint32)
    for token in range(count):
        starts[token], ends[token] = made[token, 0], made[token, 1]
        kinds[token], keys[token] = made[token, 2], made[token, 3]
    rows, negated = find_all(vocabulary, keys), _negated(kinds, bounds)
    return keys, rows, kinds, negated, starts, ends, bounds, plain, written


@step
def _cut(chars: Arrays, at: int, tables: Arrays, room: Arrays, made: Array, bounds: Array) -> None:
    """The tokens of each span, and after each text a token for each style that it is typed in."""
    plain, written, classes = chars
    vocabulary, idiom_index, _ = tables
    count = 0
    for text in range(len(bounds) - 1):
        shouted = stretched = in_tag = False
        while item(plain, at) != END:
            if item(classes, at) == SPACE:
                at, in_tag = at + 1, False
                continue
            start = at
            kind, end, key, is_stretched = next_span(plain, classes, start, in_tag, idiom_index)
            at, in_tag = end, kind >= TAG_SIGN
            while kind == tokens.PUNCTUATION and plain[at] == plain[end - 1]:
                at += 1
            # Stepping over the usual space here saves a mispredicted branch above.
            spaced = item(plain, at) == ord(" ")
            at, in_tag = at + spaced, in_tag & (not spaced)

            if kind != tokens.WORD and kind != TAG:
                if kind == tokens.LINK or kind == tokens.MENTION:
                    count = _add_idiom(made, count, _LINK + (kind == tokens.MENTION), tables)
                elif kind != TAG_SIGN:
                    count = _add(made, count, (start, end, kind, key), tables)
                continue
            if is_laugh(plain, start, end):
                count = _add_idiom(made, count, _LAUGH, tables)
                continue
            capitals = min(item(classes, start + 1), item(classes, end - 1)) == UPPER
            shouted |= (end - start > 3) & capitals
            ending = (item(plain, end - 2) == ord("'")) & (item(plain, end - 1) == ord("s"))
            if ending & (end - start > 2):
                end, key, is_stretched = read_word(plain, classes, start, end - 2)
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
    for column in range(_WIDTH):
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


@kernel
def _negated(kinds: Array, bounds: Array) -> Array:
    """Which words are in the reach of a negation. Numbers and mentions do not end it."""
    negated = np.empty(len(kinds), np.bool_)
    for text in range(len(bounds) - 1):
        reach = 0
        for token in range(np.uint64(bounds[text]), np.uint64(bounds[text + 1])):
            kind = kinds[token]
            word = kind == tokens.WORD
            negated[token] = (reach > 0) & word
            reach = (reach - word) * (word | (kind == tokens.NUMBER) | (kind == tokens.MENTION))
            reach += NEGATION_REACH * (kind == tokens.NEGATOR)
    return negated
