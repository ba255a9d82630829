"""The plainest tweets: text, and JSON with its fields at the top."""

import numpy as np

from streamjury.intake.columns import Readings
from streamjury.intake.options import Fields
from streamjury.intake.platforms import PLATFORM_KEYS
from streamjury.intake.skimming import json_tape as tapes
from streamjury.intake.skimming.names import name_key, name_keys
from streamjury.intake.skimming.utf8 import REFUSED, has_ink, is_ink, past_character
from streamjury.kernels import Array, inlined, item, kernel, step
from streamjury.packed import NULL, Packed, copy
from streamjury.text.texts import Texts

_TEXT, _ID, _LANG = range(3)
_LONGEST_TAG = 7
# What starts with one of these may be JSON, wrapped JSON or a byte order mark.
_MAY_OPEN_JSON = np.isin(np.arange(256), list(b'{["`/\xef'))
# A platform's payload shows what it is at once, and is not worth a tape.
_OPENING_BYTES = 100


class TweetSkimmer:
    def __init__(self, fields: Fields, limit: int) -> None:
        own = [fields.text, fields.id, fields.lang]
        # A dot makes a path, and a name with a backslash has no key.
        plain = not fields.keep and len(set(own)) == 3 and set(".\\").isdisjoint("".join(own))
        self._names = name_keys([*own, *PLATFORM_KEYS.difference(own)])
        self._limit = limit if plain and PLATFORM_KEYS.isdisjoint(own) else 0
        self(Packed.of([]))  # compiles the kernel now, and not in the middle of a stream

    def __call__(self, values: Packed) -> Readings:
        buffer, texts, ids, langs = _skim(values.buffer, values.spans, self._names, self._limit)
        return Readings(Texts(buffer, texts), Packed(values.buffer, ids), langs)


@kernel
def _skim(buffer: Array, spans: Array, names: Array, limit: int) -> tuple[Array, ...]:
    """The texts' buffer and spans, the ids' spans in `buffer`, and the languages."""
    size = longest = 0
    for row in range(len(spans)):
        length = spans[row, 1] - spans[row, 0]
        if length <= limit:
            size, longest = size + length, max(longest, length)
    out, tape = np.empty(size, np.uint8), np.empty((longest, 4), np.int64)
    texts, ids = np.full((len(spans), 2), NULL), np.full((len(spans), 2), NULL)
    langs, at = np.zeros(len(spans), np.int64), 0
    for row in range(len(spans)):
        start, end, after = spans[row, 0], spans[row, 1], REFUSED
        if not 0 < end - start <= limit:
            continue
        if buffer[start] != ord("{"):
            after = copy(buffer, start, end, out, at) if _is_prose(buffer, start, end) else REFUSED
        elif not _opens_like_a_platform(buffer, start, end, names):
            count = tapes.record(buffer, start, end, tape)
            text, id, lang = _fields(buffer, tape, count, names)
            if text != REFUSED:
                after = tapes.unescape(buffer, tape[text, 2], tape[text, 3], out, at)
                if id:
                    ids[row, 0], ids[row, 1] = tape[id, 2], tape[id, 3]
                for place in range(tape[lang, 3] - tape[lang, 2] if lang else 0):
                    langs[row] |= np.int64(buffer[tape[lang, 2] + place]) << 8 * place
        if after != REFUSED and has_ink(out, at, after):
            texts[row, 0], texts[row, 1], at = at, after, after
    return out[:at], texts, ids, langs


@step
def _is_prose(text: Array, at: int, end: int) -> bool:
    first, second = text[at], text[min(at + 1, end - 1)]
    comment, null = (
        first == ord("#") and second == ord(" "),
        first == ord("n") and second == ord("u"),
    )
    if not is_ink(first) or _MAY_OPEN_JSON[first] or comment or null:
        return False
    while 0 <= at < end:
        at = at + 1 if 0 < item(text, at) < 128 else past_character(text, at, end)
    return at == end


@step
def _opens_like_a_platform(json: Array, start: int, end: int, names: Array) -> bool:
    """Only a short cut: a wrong guess sends a tweet the slow way."""
    opened = start
    for at in range(start, start + _OPENING_BYTES if end - start > 10 * _OPENING_BYTES else start):
        if json[at] == ord('"'):
            if _role(name_key(json, opened + 1, at), names) > _LANG:
                return True
            opened = at
    return False


@step
def _fields(json: Array, tape: Array, count: int, names: Array) -> tuple[int, int, int]:
    """The tape's rows of the text, the id and the language, with 0 for one that is absent."""
    text = id = lang = 0
    for row in range(1, count):
        if tape[row - 1, 0] != tapes.NAME or tape[row, 1] != 1:
            continue
        key, kind = name_key(json, tape[row - 1, 2], tape[row - 1, 3]), tape[row, 0]
        role, start, end = _role(key, names), tape[row, 2], tape[row, 3]
        short = kind == tapes.STRING and role != _TEXT and name_key(json, start, end) != REFUSED
        if role == _TEXT and kind == tapes.STRING:
            text = row
        elif role == _ID and (kind == tapes.INTEGER or (short and end > start)):
            id = row
        elif role == _LANG and short and end - start <= _LONGEST_TAG:
            lang = row
        elif key == REFUSED or not (role == REFUSED or _is_unset(role, kind, id, lang)):
            return REFUSED, 0, 0
    return text or REFUSED, id, lang


@inlined
def _is_unset(role: int, kind: int, id: int, lang: int) -> bool:
    return kind == tapes.NULL and ((role == _ID and not id) or (role == _LANG and not lang))


@inlined
def _role(key: int, names: Array) -> int:
    for role in range(len(names)):
        if names[role] == key:
            return role
    return REFUSED
