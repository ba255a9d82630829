"""The usual tweets: text, JSON with its fields at known paths, and X's posts."""

from dataclasses import replace

import numpy as np
import orjson

from streamjury.intake.columns import VERDICT_FIELDS, Readings
from streamjury.intake.options import Fields
from streamjury.intake.skimming import json_tape as tapes
from streamjury.intake.skimming.paths import locate
from streamjury.intake.skimming.shapes import (
    IDS,
    KEPT,
    LANGS,
    TEXTS,
    compile_shapes,
    first_value,
    shape_of,
)
from streamjury.intake.skimming.tweet_parts import are_plain, without_entities, write_kept
from streamjury.intake.skimming.utf8 import REFUSED, has_ink, is_ink, past_character
from streamjury.kernels import Array, item, kernel, step
from streamjury.packed import NULL, Packed, copy, sizes_within
from streamjury.text.texts import Texts

# What starts with one of these may be JSON, wrapped JSON or a byte order mark.
_MAY_OPEN_JSON = np.isin(np.arange(256), list(b'{["`/\xef'))


class TweetSkimmer:
    def __init__(self, fields: Fields, limit: int) -> None:
        paths = [fields.text, fields.id, fields.lang, *fields.keep]
        steps = [step for path in paths for step in path.split(".")]
        # A name with a backslash has no key, and only the parsers count the items of an array.
        plain = all(step and "\\" not in step and not step.isdecimal() for step in steps)
        keep = tuple(path for path in dict.fromkeys(fields.keep) if path not in VERDICT_FIELDS)
        names = Packed.of(b",%b:" % orjson.dumps(path) for path in keep)
        shapes = compile_shapes(replace(fields, keep=keep))
        self._rules = limit if plain else 0, *shapes, *names.arrays
        self(Packed.of([]))  # compiles the kernel now, and not in the middle of a stream

    def __call__(self, values: Packed) -> Readings:
        buffer, spans, langs = _skim(values.buffer, values.spans, *self._rules)
        texts, ids, kept = spans[0], spans[1], spans[2]
        return Readings(
            Texts(buffer, texts), Packed(values.buffer, ids), langs, Packed(buffer, kept)
        )


@kernel
def _skim(
    buffer: Array,
    spans: Array,
    limit: int,
    paths: Array,
    shapes: Array,
    names: Array,
    name_spans: Array,
) -> tuple[Array, Array, Array]:
    """A buffer; the spans of the texts, ids and kept fields; the languages. Ids are in `buffer`."""
    size, longest = sizes_within(spans, limit)
    room = 2 * size + len(spans) * len(names) if len(names) else size
    out, tape = np.empty(room, np.uint8), np.empty((longest, 4), np.int64)
    parents, found = np.empty(tapes.DEEPEST + 1, np.int64), np.empty(paths.shape[1], np.int32)
    made, langs, at = np.full((3, len(spans), 2), NULL), np.zeros(len(spans), np.int64), 0
    for row in range(len(spans)):
        start, end = spans[row, 0], spans[row, 1]
        if not 0 < end - start <= limit:
            continue
        if buffer[start] != ord("{"):
            if _is_prose(buffer, start, end):
                made[0, row, 0], at = at, copy(buffer, start, end, out, at)
                made[0, row, 1] = at
            continue
        count = tapes.record(buffer, start, end, tape)
        if count == REFUSED or not locate(buffer, tape[:count], paths, parents, found):
            continue
        shape = shape_of(shapes, found)
        if shape == REFUSED:
            continue
        text = first_value(shapes, shape, TEXTS, found, tape)
        id = first_value(shapes, shape, IDS, found, tape)
        lang = first_value(shapes, shape, LANGS, found, tape)
        if not are_plain(buffer, tape, text, id, lang):
            continue
        after = tapes.unescape(buffer, tape[text, 2], tape[text, 3], out, at)
        if shape:
            after = without_entities(out, at, after)
        last = write_kept(buffer, tape, shapes[shape, KEPT], found, (names, name_spans), out, after)
        if last == REFUSED or not has_ink(out, at, after):
            continue
        made[0, row, 0], made[0, row, 1] = at, after
        made[2, row, 0], made[2, row, 1], at = after, last, last
        if id:
            made[1, row, 0], made[1, row, 1] = tape[id, 2], tape[id, 3]
        for place in range(tape[lang, 3] - tape[lang, 2] if lang else 0):
            langs[row] |= np.int64(buffer[tape[lang, 2] + place]) << 8 * place
    return out[:at], made, langs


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
