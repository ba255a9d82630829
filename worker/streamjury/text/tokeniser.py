"""The tokeniser: fold characters, split them into spans, then resolve spans into tokens."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from streamjury.kernels import Array, kernel
from streamjury.text import idioms, tokens
from streamjury.text.characters import UPPER, character_table, fold, normalise
from streamjury.text.keys import MISSING, build_index, find, find_all, keys_of, pack, span_key
from streamjury.text.spans import TAG, split
from streamjury.text.tokens import Tokens
from streamjury.text.words import is_laugh, part_lengths, read_word, squeeze

NEGATION_REACH = 3

# The first rows of the idiom table.
_LINK, _MENTION, _LAUGH, _SHOUTED, _STRETCHED = range(5)
_WIDTH = 4  # of a token while it is made: start, end, kind and key


class Tokeniser:
    """`vocabulary` holds the keys of the known words, from the commonest to the rarest."""

    def __init__(self, vocabulary: Array) -> None:
        self.vocabulary = vocabulary
        self._index = build_index(vocabulary)

    def __call__(self, texts: Sequence[str]) -> Tokens:
        spellings, idiom_index, idiom_table = _idioms()
        points, bounds = pack(normalise(texts))
        written, plain, classes, bounds = fold(points, bounds, character_table(), spellings)
        spans = split(plain, classes, bounds, idiom_index)
        made, bounds = _resolve(
            *spans, plain, written, classes, self._index, idiom_index, idiom_table
        )
        starts, ends, kinds, keys, negated = _columns(made, bounds)
        rows = find_all(self._index, keys)
        return Tokens(keys, rows, kinds, negated, starts, ends, bounds, plain, written)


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
def _resolve(
    starts: Array,
    ends: Array,
    kinds: Array,
    span_bounds: Array,
    plain: Array,
    written: Array,
    classes: Array,
    vocabulary: Array,
    idiom_index: Array,
    idiom_table: Array,
) -> tuple[Array, Array]:
    """The tokens of each span, and after each text a token for each style that it is typed in."""
    room = 2 * len(span_bounds)
    for span in range(len(kinds)):
        room += (
            ends[span] - starts[span] if kinds[span] == TAG else 1 + (kinds[span] == tokens.EMOJI)
        )
    made = np.empty((room, _WIDTH), np.uint32)
    bounds = np.zeros_like(span_bounds)

    def add(count: int, start: int, end: int, kind: int, key: int) -> int:
        made[count, 0], made[count, 1], made[count, 2], made[count, 3] = start, end, kind, key
        return count + 1

    def add_idiom(count: int, row: int) -> int:
        for column in range(_WIDTH):
            made[count, column] = idiom_table[row, column]
        return count + 1

    def add_spelled(count: int, start: int, end: int, kind: int, key: int) -> int:
        idiom = find(idiom_index, key)
        if idiom == MISSING or kind == tokens.EMOJI:
            count = add(count, start, end, kind, key)
        return count if idiom == MISSING else add_idiom(count, idiom)

    count = 0
    for text in range(len(bounds) - 1):
        shouted = stretched = False
        for span in range(span_bounds[text], span_bounds[text + 1]):
            start, end, kind = starts[span], ends[span], kinds[span]
            if kind == tokens.LINK or kind == tokens.MENTION:
                count = add_idiom(count, _LINK if kind == tokens.LINK else _MENTION)
                continue
            if kind != tokens.WORD and kind != TAG:
                count = add_spelled(count, start, end, kind, span_key(plain, start, end))
                continue
            if is_laugh(plain, start, end):
                count = add_idiom(count, _LAUGH)
                continue
            shouted |= (end - start > 3) & (min(classes[start + 1], classes[end - 1]) == UPPER)
            if end - start > 2 and plain[end - 2] == ord("'") and plain[end - 1] == ord("s"):
                end -= 2
            key, is_stretched = read_word(plain, start, end)
            if is_stretched:
                stretched, end = True, squeeze(plain, written, start, end, vocabulary)
                key = span_key(plain, start, end)
            if kind == tokens.WORD or find(vocabulary, key) != MISSING:
                count = add_spelled(count, start, end, tokens.WORD, key)
                continue
            lengths, at = part_lengths(plain[start:end], vocabulary), start
            while at < end:
                stop = at + lengths[at - start]
                count = add_spelled(count, at, stop, tokens.WORD, span_key(plain, at, stop))
                at = stop
        if shouted:
            count = add_idiom(count, _SHOUTED)
        if stretched:
            count = add_idiom(count, _STRETCHED)
        bounds[text + 1] = count
    return made[:count], bounds


@kernel
def _columns(made: Array, bounds: Array) -> tuple[Array, Array, Array, Array, Array]:
    """Starts, ends, kinds and keys, and which words are in the reach of a negation."""
    kinds = made[:, 2].astype(np.uint8)
    negated = np.empty(len(made), np.bool_)
    for text in range(len(bounds) - 1):
        reach = 0
        for token in range(bounds[text], bounds[text + 1]):
            negated[token] = reach > 0 and kinds[token] == tokens.WORD
            if kinds[token] == tokens.NEGATOR:
                reach = NEGATION_REACH
            elif kinds[token] == tokens.WORD:
                reach -= 1
            elif kinds[token] != tokens.NUMBER and kinds[token] != tokens.MENTION:
                reach = 0
    return (
        made[:, 0].astype(np.int32),
        made[:, 1].astype(np.int32),
        kinds,
        made[:, 3].copy(),
        negated,
    )
