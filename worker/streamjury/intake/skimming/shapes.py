"""Where a tweet's parts are in the JSON that kernels read. `tweets.py` and `platforms.py` rule."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from streamjury.intake.options import Fields
from streamjury.intake.platforms import BLUESKY_POST, PLATFORM_KEYS, X_KEYS, X_TEXTS
from streamjury.intake.skimming.paths import NOWHERE, Equals, Item, Path, Paths
from streamjury.intake.skimming.utf8 import REFUSED
from streamjury.kernels import Array, inlined, item

TEXTS, IDS, LANGS, KEPT, MARKS, BARS = range(6)
# The shapes are the pipeline's own, then Bluesky's, then X's two, then Mastodon's.
BLUESKY, FIRST_OF_X, FIRST_OF_MASTODON = 1, 2, 4


class Shape(NamedTuple):
    """A message has it if it holds one of `marks`, and none of `bars`.

    Its text, id and language are each at the first of their paths that has a value.
    """

    texts: list[Path]
    ids: list[Path]
    langs: list[Path]
    kept: list[Path]
    marks: list[Path]
    bars: list[Path]


def compile_shapes(fields: Fields) -> tuple[Array, Array]:
    """The table of the paths, and each shape's lists of their numbers, which end in NOWHERE."""
    shapes = _shapes(fields)
    paths = Paths(path for shape in shapes for part in shape for path in part)
    longest = max(len(part) for shape in shapes for part in shape)
    numbers = np.full((len(shapes), len(Shape._fields), longest + 1), NOWHERE)
    for own, shape in zip(numbers, shapes, strict=True):
        for row, part in zip(own, shape, strict=True):
            row[: len(part)] = [paths.numbers[path] for path in part]
    return paths.table, numbers


def _shapes(fields: Fields) -> list[Shape]:
    mapped, text = fields.text != Fields.text, _paths([fields.text])
    own = text, _paths([fields.id]), _paths([fields.lang]), _paths(fields.keep)
    shapes = [Shape(*own, marks=text, bars=[] if mapped else _paths(PLATFORM_KEYS))]
    if fields == Fields(keep=fields.keep):
        shapes += [
            _bluesky_post(fields.keep),
            _x_post((), fields.keep, marks=X_KEYS, bars=[]),
            _x_post(("data",), fields.keep, marks=["data"], bars=[*X_KEYS, "text"]),
            _mastodon_status(("reblog",), fields.keep),
            _mastodon_status((), fields.keep),
        ]
    for shape in shapes:
        shape.bars.extend(_with_dots([*shape.texts, *shape.ids, *shape.langs, *shape.kept]))
    return shapes


def _bluesky_post(keep: Sequence[str]) -> Shape:
    """As Jetstream sends it. Its id is a URI, which is made of all three paths."""
    record = "commit", "record"
    return Shape(
        texts=[(*record, "text")],
        ids=_paths(["did", "commit.collection", "commit.rkey"]),
        langs=[(*record, "langs", Item.FIRST), (*record, "langs")],
        kept=_paths(keep),
        marks=[("commit", "collection", Equals(BLUESKY_POST))],
        bars=[("commit", "operation", Equals("delete")), *_paths([*X_KEYS, "text", "data"])],
    )


def _x_post(start: Path, keep: Sequence[str], marks: Iterable[str], bars: list[str]) -> Shape:
    texts = _paths(X_TEXTS, (*start, "retweeted_status")) + _paths(X_TEXTS, start)
    ids, langs = _paths(["id_str", "id"], start), _paths(["lang"], start)
    retweet = (*start, "referenced_tweets", Item.FIRST, "type", Equals("retweeted"))
    return Shape(texts, ids, langs, _paths(keep), _paths(marks), [*_paths(bars), retweet])


def _mastodon_status(start: Path, keep: Sequence[str]) -> Shape:
    """Its texts are not alternatives: four must be strings, and the last must have no value."""
    parts = ["spoiler_text", "content"]
    texts = [*_paths(parts, start), *_paths(parts), (*start, "reblog")]
    others = _paths([*X_KEYS, "data", "did", "record", "$type", "event"])
    return Shape(texts, [("id",)], [(*start, "language")], _paths(keep), texts[:1], others)


def _paths(dotted: Iterable[str], start: Path = ()) -> list[Path]:
    return [(*start, *path.split(".")) for path in dotted]


def _with_dots(paths: list[Path]) -> list[Path]:
    """The parsers first look for a key that holds the rest of a path, dots and all."""
    return [
        (*path[:at], ".".join(map(str, path[at:]))) for path in paths for at in range(len(path) - 1)
    ]


@inlined
def shape_of(shapes: Array, found: Array) -> int:
    """The first that a message has, by the rows that `locate` found."""
    for shape in range(len(shapes)):
        if _has_any(shapes, shape, MARKS, found) and not _has_any(shapes, shape, BARS, found):
            return shape
    return REFUSED


@inlined
def _has_any(shapes: Array, shape: int, part: int, found: Array) -> bool:
    at = 0
    while shapes[shape, part, at] != NOWHERE and not item(found, shapes[shape, part, at]):
        at += 1
    return shapes[shape, part, at] != NOWHERE
