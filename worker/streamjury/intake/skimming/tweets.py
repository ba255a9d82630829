"""The usual tweets: text, JSON with its fields at known paths, and the platforms' posts."""

from dataclasses import replace

import numpy as np
import orjson

from streamjury.intake.columns import VERDICT_FIELDS, Readings
from streamjury.intake.options import Fields
from streamjury.intake.skimming import json_tape as tapes
from streamjury.intake.skimming.paths import locate
from streamjury.intake.skimming.shapes import (
    BLUESKY,
    FIRST_OF_MASTODON,
    FIRST_OF_X,
    compile_shapes,
    shape_of,
)
from streamjury.intake.skimming.status import write_status
from streamjury.intake.skimming.tweet_parts import (
    language,
    write_id,
    write_kept,
    write_text,
    write_uri,
)
from streamjury.intake.skimming.utf8 import REFUSED, is_ink, past_character
from streamjury.kernels import Array, item, kernel, step
from streamjury.packed import NULL, Packed, copy, sizes_within
from streamjury.text.texts import Texts

_TEXT, _ID, _KEPT = range(3)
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
        texts, ids, kept = (
            Texts(buffer, spans[_TEXT]),
            Packed(buffer, spans[_ID]),
            Packed(buffer, spans[_KEPT]),
        )
        return Readings(texts, ids, langs, kept)


@kernel
def _skim(
    buffer: Array, spans: Array, limit: int, paths: Array, shapes: Array, *names: Array
) -> tuple[Array, Array, Array]:
    """A new buffer; the spans in it of the texts, ids and kept fields; and the languages."""
    size, longest = sizes_within(spans, limit)
    # Kept values never overlap, but one of them may also be the text and the id.
    out = np.empty(3 * size + len(spans) * len(names[0]), np.uint8)
    tape, parents = np.empty((longest, 4), np.int64), np.empty(tapes.DEEPEST + 1, np.int64)
    found, at = np.empty(paths.shape[1], np.int32), 0
    made, langs = np.full((3, len(spans), 2), NULL), np.zeros(len(spans), np.int64)
    for row in range(len(spans)):
        start, end = spans[row, 0], spans[row, 1]
        if not 0 < end - start <= limit:
            continue
        if buffer[start] != ord("{"):
            if _is_prose(buffer, start, end):
                made[_TEXT, row, 0], at = at, copy(buffer, start, end, out, at)
                made[_TEXT, row, 1] = at
            continue
        count = tapes.record(buffer, start, end, tape)
        if count == REFUSED or not locate(buffer, tape[:count], paths, parents, found):
            continue
        shape = shape_of(shapes, found)
        if shape == REFUSED:
            continue
        tweet = buffer, tape, found, shapes[shape]
        past_text = (
            write_status(tweet, out, at)
            if shape >= FIRST_OF_MASTODON
            else write_text(tweet, shape >= FIRST_OF_X, out, at)
        )
        if past_text == REFUSED:
            continue
        past_id = (
            write_uri(tweet, out, past_text)
            if shape == BLUESKY
            else write_id(tweet, out, past_text)
        )
        last = REFUSED if past_id == REFUSED else write_kept(tweet, names, out, past_id)
        lang = language(tweet)
        if last == REFUSED or lang == REFUSED:
            continue
        made[_TEXT, row, 0], made[_TEXT, row, 1] = at, past_text
        if past_id > past_text:
            made[_ID, row, 0], made[_ID, row, 1] = past_text, past_id
        made[_KEPT, row, 0], made[_KEPT, row, 1], langs[row], at = past_id, last, lang, last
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
