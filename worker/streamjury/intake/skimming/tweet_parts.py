"""A tweet's text, id, language and kept fields, once they are found on its tape."""

from typing import Any

import numpy as np

from streamjury.intake.skimming import json_tape as tapes
from streamjury.intake.skimming.names import name_key
from streamjury.intake.skimming.utf8 import REFUSED
from streamjury.kernels import Array, inlined, item, step
from streamjury.packed import copy

_LONGEST_TAG, _LONGEST_INTEGER = 7, 19
_LESS, _MORE, _AND = (np.array(list(it), np.uint8) for it in (b"&lt;", b"&gt;", b"&amp;"))


@inlined
def are_plain(json: Array, tape: Array, text: int, id: int, lang: int) -> bool:
    """Of these rows of the tape. An id or a language that is absent has row 0."""
    plain_id = _is_integer(tape, id) and json[tape[id, 2]] != ord("0")
    return (
        tape[text, 0] == tapes.STRING
        and (not id or plain_id or _is_name(json, tape, id, len(json)))
        and (not lang or _is_name(json, tape, lang, _LONGEST_TAG))
    )


@inlined
def _is_integer(tape: Array, row: int) -> bool:
    return tape[row, 0] == tapes.INTEGER and tape[row, 3] - tape[row, 2] <= _LONGEST_INTEGER


@inlined
def _is_name(json: Array, tape: Array, row: int, longest: int) -> bool:
    start, end = tape[row, 2], tape[row, 3]
    fits = tape[row, 0] == tapes.STRING and 0 < end - start <= longest
    return fits and name_key(json, start, end) != REFUSED


@step
def without_entities(text: Array, at: int, end: int) -> int:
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


@inlined
def write_kept(
    json: Array, tape: Array, kept: Array, found: Array, names: Any, out: Array, at: int
) -> int:
    """Write the kept fields, unless one is more than a string, an integer or a truth."""
    for field in range(len(names[1])):
        row = found[kept[field]]
        kind = tape[row, 0] if row else tapes.NULL
        if kind == tapes.STRING or kind == tapes.TRUTH or _is_integer(tape, row):
            quotes = kind == tapes.STRING
            at = copy(names[0], names[1][field, 0], names[1][field, 1], out, at)
            at = copy(json, tape[row, 2] - quotes, tape[row, 3] + quotes, out, at)
        elif kind != tapes.NULL:
            return REFUSED
    return at
