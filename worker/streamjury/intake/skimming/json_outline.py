"""The outline of JSON that is on a tape, as `json_text` writes it."""

from streamjury.intake.skimming import json_tape as tapes
from streamjury.intake.skimming.names import is_new, name_key, write_name
from streamjury.intake.skimming.utf8 import REFUSED, has_ink
from streamjury.kernels import Array, step
from streamjury.packed import copy

_EXACT_DIGITS = 15


@step
def json_outline(
    json: Array, tape: Array, envelope: int, owners: Array, seen: Array, out: Array, at: int
) -> int:
    """`owners` has room for each level that may be open, and `seen` for each row of the tape.

    An object that has a name twice is REFUSED, as the parsers keep only its last value.
    """
    has_values = False
    for row in range(len(tape)):
        seen[row] = 0
    for row in range(len(tape)):
        kind, level, start, end = tape[row, 0], tape[row, 1], tape[row, 2], tape[row, 3]
        if kind == tapes.NESTED:
            if level == len(owners):
                return REFUSED
            owners[level] = row + 1
            continue
        if kind == tapes.NULL or (kind == tapes.STRING and start == end):
            continue
        if kind == tapes.NAME:
            after = tapes.unescape(json, start, end, out, at + 1)
            key = name_key(out, at + 1, after)
            if key == envelope or not is_new(key + owners[level - 1], seen[: len(tape)]):
                return REFUSED
            if start == end:
                continue
            if write_name(out, at, after) == REFUSED:
                return REFUSED
        elif kind == tapes.STRING:
            after = tapes.unescape(json, start, end, out, at)
        elif kind == tapes.TRUTH or _is_as_python_writes_it(json, start, end):
            after = copy(json, start, end, out, at)
        else:
            return REFUSED
        has_values = has_values or (kind != tapes.NAME and has_ink(out, at, after))
        out[after], at = ord(" "), after + 1
    return at if has_values else REFUSED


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
