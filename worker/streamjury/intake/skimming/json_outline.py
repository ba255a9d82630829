"""The outline of JSON that is on a tape, as `json_text` writes it."""

from streamjury.intake.outline import LONGEST_NAME
from streamjury.intake.skimming import json_tape as tapes
from streamjury.intake.skimming.json_tape import name_key
from streamjury.intake.skimming.utf8 import REFUSED, has_ink, is_ink
from streamjury.kernels import Array, inlined, step
from streamjury.packed import copy
from streamjury.text.marks import FIELD

_MARK, _SPACE = ord(FIELD), ord(" ")
_EXACT_DIGITS = 15


@step
def json_outline(json: Array, tape: Array, depth: int, envelope: int, out: Array, at: int) -> int:
    has_values = False
    for row in range(len(tape)):
        kind, level, start, end = tape[row, 0], tape[row, 1], tape[row, 2], tape[row, 3]
        if kind == tapes.NESTED and level >= depth:
            return REFUSED
        if kind == tapes.NESTED or kind == tapes.NULL or start == end:
            continue
        if kind == tapes.NAME:
            after = tapes.unescape(json, start, end, out, at + 1)
            if name_key(out, at + 1, after) == envelope or write_name(out, at, after) == REFUSED:
                return REFUSED
        elif kind == tapes.STRING:
            after = tapes.unescape(json, start, end, out, at)
        elif kind == tapes.TRUTH or _is_as_python_writes_it(json, start, end):
            after = copy(json, start, end, out, at)
        else:
            return REFUSED
        has_values = has_values or (kind != tapes.NAME and has_ink(out, at, after))
        out[after], at = _SPACE, after + 1
    return at if has_values else REFUSED


@inlined
def write_name(out: Array, mark: int, end: int) -> int:
    """Make a field's name of what stands after `mark`, and give the place after it.

    One with other white space than single spaces between words is REFUSED.
    """
    for at in range(mark + 1, end):
        if out[at] == _SPACE and mark + 1 < at < end - 1 and out[at + 1] != _SPACE:
            out[at] = ord("_")
        elif not is_ink(out[at]) and out[at] & 0xC0 != 0x80:
            return REFUSED
    out[mark], out[end] = _MARK, _SPACE
    return end + 1 if end - mark <= LONGEST_NAME else REFUSED


@step
def _is_as_python_writes_it(json: Array, start: int, end: int) -> bool:
    """Not so for -0, 1.50, 0.00001, or more digits than a float keeps."""
    first = point = start + (json[start] == ord("-"))
    while point < end and json[point] != ord("."):
        point += 1
    if point == end:
        return end - first <= 18 and (first == start or json[first] != ord("0"))
    lead = point + 1
    while json[first] == ord("0") and lead < end and json[lead] == ord("0"):
        lead += 1
    padded = json[end - 1] == ord("0") and end - point > 2
    return end - first - 1 <= _EXACT_DIGITS and lead - point <= 4 and not padded
