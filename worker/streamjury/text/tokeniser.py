"""The tokeniser: fold the characters, cut them into tokens, and look those up."""

from collections.abc import Sequence

import numpy as np

from streamjury.kernels import Array, kernel
from streamjury.text import tokens
from streamjury.text.characters import CLASS_BITS, character_table, fold, part_classes
from streamjury.text.cutting import WIDTH, cut, idiom_tables, plain_letters
from streamjury.text.keys import build_index, find_all
from streamjury.text.texts import Texts
from streamjury.text.tokens import Tokens
from streamjury.text.words import LONGEST_TAG

NEGATION_REACH = 3


class Tokeniser:
    """`vocabulary` holds the keys of the known words, from the commonest to the rarest."""

    def __init__(self, vocabulary: Array) -> None:
        self.vocabulary = vocabulary
        self.tables = character_table(), build_index(vocabulary), *idiom_tables()

    def __call__(self, texts: Sequence[str]) -> Tokens:
        normal = Texts.encode(texts).normalised()
        return Tokens._make(tokenise(normal.buffer, normal.spans, *self.tables))


@kernel
def tokenise(
    buffer: Array,
    spans: Array,
    characters: Array,
    vocabulary: Array,
    spellings: Array,
    idiom_index: Array,
    idiom_table: Array,
    sieve: Array,
) -> tuple[Array, ...]:
    """The fields of `Tokens`. A text has at most a token for each byte, and two for its style."""
    longest, size = LONGEST_TAG, len(spellings) + 2 * len(spans) + 3
    for text in range(len(spans)):
        longest = max(longest, spans[text, 1] - spans[text, 0])
        size += spans[text, 1] - spans[text, 0]
    written, plain = np.empty(size, np.int32), np.empty(size, np.int32)
    for at in range(len(spellings)):
        written[at], plain[at] = spellings[at], spellings[at] << CLASS_BITS
    used = fold(buffer, spans, characters, written, plain, len(spellings))
    classes = part_classes(plain[:used])
    letters = plain_letters(plain[:used], classes)

    made, bounds = np.empty((size, WIDTH), np.uint32), np.zeros(len(spans) + 1, np.int64)
    tables = vocabulary, idiom_index, idiom_table, sieve
    room = np.empty(longest, np.int32), np.empty(LONGEST_TAG + 1)
    cut((plain, written, classes, letters), len(spellings) + 1, tables, room, made, bounds)

    count = bounds[-1]
    starts, ends = np.empty(count, np.int32), np.empty(count, np.int32)
    kinds, keys = np.empty(count, np.uint8), np.empty(count, np.uint32)
    for token in range(count):
        starts[token], ends[token] = made[token, 0], made[token, 1]
        kinds[token], keys[token] = made[token, 2], made[token, 3]
    rows, negated = find_all(vocabulary, keys), _negated(kinds, bounds)
    return keys, rows, kinds, negated, starts, ends, bounds, plain[:used], written[:used]


@kernel
def _negated(kinds: Array, bounds: Array) -> Array:
    """Which words are in the reach of a negation. Numbers and mentions do not end it."""
    negated, text = np.zeros(len(kinds), np.bool_), 0
    for negator in range(len(kinds)):
        if kinds[negator] != tokens.NEGATOR:
            continue
        while bounds[text + 1] <= negator:
            text += 1
        reach = NEGATION_REACH
        for token in range(negator + 1, bounds[text + 1]):
            kind = kinds[token]
            if not reach or kind not in (tokens.WORD, tokens.NUMBER, tokens.MENTION):
                break
            negated[token], reach = kind == tokens.WORD, reach - (kind == tokens.WORD)
    return negated
