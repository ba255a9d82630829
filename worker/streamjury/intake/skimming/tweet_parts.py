"""A tweet's text, id, language and kept fields, once they are found on its tape.

Each writer gives the place after what it wrote, or REFUSED for a value that is not plain.
"""

import numpy as np

from streamjury.intake.skimming import json_tape as tapes
from streamjury.intake.skimming.paths import NOWHERE
from streamjury.intake.skimming.shapes import IDS, KEPT, LANGS, TEXTS
from streamjury.intake.skimming.utf8 import REFUSED, has_ink
from streamjury.kernels import Array, Arrays, inlined, item, step
from streamjury.packed import as_buffer, copy
from streamjury.text.scanning import find_byte

# The JSON, its tape, the rows that `locate` found there, and the lists of its shape.
Tweet = Arrays

_LONGEST_TAG, _LONGEST_INTEGER = 7, 19
_LESS, _MORE, _AND, _SCHEME = (as_buffer([it]) for it in (b"&lt;", b"&gt;", b"&amp;", b"at:/"))


@inlined
def write_text(tweet: Tweet, has_entities: bool, out: Array, at: int) -> int:
    json, tape, row = tweet[0], tweet[1], _first(tweet, TEXTS)
    if tape[row, 0] != tapes.STRING:
        return REFUSED
    end = tapes.unescape(json, tape[row, 2], tape[row, 3], out, at)
    end = _without_entities(out, at, end) if has_entities else end
    return end if has_ink(out, at, end) else REFUSED


@inlined
def write_id(tweet: Tweet, out: Array, at: int) -> int:
    json, tape, row = tweet[0], tweet[1], _first(tweet, IDS)
    if _is_name(json, tape, row) or (_is_integer(tape, row) and json[tape[row, 2]] != ord("0")):
        return copy(json, tape[row, 2], tape[row, 3], out, at)
    return REFUSED if row else at


@step
def write_uri(tweet: Tweet, out: Array, at: int) -> int:
    json, tape, found, shape = tweet
    at = copy(_SCHEME, 0, len(_SCHEME), out, at)
    for part in range(3):
        row = found[shape[IDS, part]]
        if not _is_name(json, tape, row):
            return REFUSED
        out[at], at = ord("/"), copy(json, tape[row, 2], tape[row, 3], out, at + 1)
    return at


@inlined
def write_kept(tweet: Tweet, names: Arrays, out: Array, at: int) -> int:
    """Strings, integers and truths are plain."""
    json, tape, found, shape = tweet
    for field in range(len(names[1])):
        row = found[shape[KEPT, field]]
        kind = tape[row, 0] if row else tapes.NULL
        if kind == tapes.STRING or kind == tapes.TRUTH or _is_integer(tape, row):
            quotes = kind == tapes.STRING
            at = copy(names[0], names[1][field, 0], names[1][field, 1], out, at)
            at = copy(json, tape[row, 2] - quotes, tape[row, 3] + quotes, out, at)
        elif kind != tapes.NULL:
            return REFUSED
    return at


@inlined
def language(tweet: Tweet) -> int:
    """As `Readings` holds it."""
    json, tape, row, tag = tweet[0], tweet[1], _first(tweet, LANGS), 0
    if not _is_name(json, tape, row) or tape[row, 3] - tape[row, 2] > _LONGEST_TAG:
        return REFUSED if row else 0
    for place in range(tape[row, 3] - tape[row, 2]):
        tag |= int(json[tape[row, 2] + place]) << 8 * place
    return tag


@inlined
def _first(tweet: Tweet, part: int) -> int:
    """The row of the first value that is not null. Row 0, the whole tweet's, stands for none."""
    _, tape, found, shape = tweet
    at = 0
    while shape[part, at] != NOWHERE:
        row, at = found[shape[part, at]], at + 1
        if row and tape[row, 0] != tapes.NULL:
            return row
    return 0


@inlined
def _is_integer(tape: Array, row: int) -> bool:
    return tape[row, 0] == tapes.INTEGER and tape[row, 3] - tape[row, 2] <= _LONGEST_INTEGER


@inlined
def _is_name(json: Array, tape: Array, row: int) -> bool:
    """A string that is not empty, and has no escape."""
    start, end = tape[row, 2], tape[row, 3]
    return tape[row, 0] == tapes.STRING and start < end == find_byte(json, ord("\\"), start, end)


@step
def _without_entities(text: Array, at: int, end: int) -> int:
    """The three that X writes. Works in place, and gives the new end."""
    out = at
    while at < end:
        byte, after = item(text, at), at + 1
        if byte == ord("&"):
            for entity, char in ((_LESS, ord("<")), (_MORE, ord(">")), (_AND, ord("&"))):
                if tapes.past_word(text, at, end, entity) != REFUSED:
                    byte, after = char, at + len(entity)
        text[np.uint64(out)], out, at = byte, out + 1, after
    return out
