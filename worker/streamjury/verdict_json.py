"""The JSON of a batch's verdicts, written by one kernel."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
import orjson

from streamjury.intake.columns import Numbered, Readings, as_fields, from_fields
from streamjury.intake.readings import Source
from streamjury.kernels import Array, inlined, kernel
from streamjury.packed import NULL, Packed, copy
from streamjury.verdicts import DECIMALS, Verdicts, rounded

_SHARE_BYTES, _LONGEST_NUMBER = DECIMALS + 2, 20
# The pieces of a template. The text before each label's name follows them.
_OPENING, _SCORES, _SURE, _UNSURE, _LABELS = range(5)


def write_verdicts(
    model: str, verdicts: Verdicts, rows: Array, readings: Readings, sources: Sequence[Source]
) -> Packed:
    """A row for each message of the batch. The verdicts are for these `rows`; the rest are None."""
    template, blanks = _template(model, *verdicts.labels)
    places, place_of, numbers = _places(sources)
    more = readings.extras
    if verdicts.explanations:
        more = _explained(more, rows, verdicts.explanations)
    own = (*rounded(verdicts.probabilities), verdicts.uncertain, more.arrays)
    origins = readings.ids.arrays, places.arrays, place_of, numbers
    return Packed(*_write(rows, template.arrays, blanks, *own, *origins))


@lru_cache(maxsize=64)
def _template(model: str, *labels: str) -> tuple[Packed, Array]:
    """Its pieces, and where the numbers go among the scores. Each number has the same width."""
    names, blank = list(map(orjson.dumps, labels)), bytes(_SHARE_BYTES)
    scores = b',"confidence":%b,"scores":{%b},"model":%b,"source":' % (
        blank,
        b",".join(b"%b:%b" % (name, blank) for name in names),
        orjson.dumps(model),
    )
    pieces = b'{"id":"', scores, b"}", b',"uncertain":true}', *(b'","label":' + it for it in names)
    blanks = np.flatnonzero(np.frombuffer(scores, np.uint8) == 0)[::_SHARE_BYTES]
    return Packed.of(pieces), blanks.copy()


def _places(sources: Sequence[Source]) -> tuple[Packed, Array, Array]:
    """How each place's JSON and id begin, which place each message has, and its number there.

    That id is for a message that has none. It is the same each time the message is delivered.
    """
    if isinstance(sources, Numbered):
        places = _beginnings(sources.unit, *(tuple(place.items()) for place in sources.places))
        return places, sources.place_of, sources.numbers.copy()
    pairs = [(orjson.dumps(source)[:-1], _id(source.values())) for source in sources]
    return Packed.of(chain(*pairs)), np.arange(len(pairs)), np.full(len(pairs), NULL)


@lru_cache(maxsize=256)
def _beginnings(unit: str, *places: tuple[tuple[str, str | int], ...]) -> Packed:
    pairs = [
        (orjson.dumps({**place, unit: 0})[:-2], _id([*place.values(), ""]))
        for place in map(dict, places)
    ]
    return Packed.of(chain(*pairs))


def _id(parts: Iterable[Any]) -> bytes:
    return orjson.dumps(":".join(map(str, parts)))[1:-1]


def _explained(extras: Packed, rows: Array, explanations: list[dict[str, Any]]) -> Packed:
    both = zip(map(from_fields, extras.select(rows)), explanations, strict=True)
    return extras.replace(rows, Packed.of(as_fields(own | more) for own, more in both))


@kernel
def _write(
    rows: Array,
    template: Any,
    blanks: Array,
    best: Array,
    scores: Array,
    uncertain: Array,
    more: Any,
    ids: Any,
    places: Any,
    place_of: Array,
    numbers: Array,
) -> tuple[Array, Array]:
    size = len(rows) * (template[1][_UNSURE, 1] + 2 * _LONGEST_NUMBER)
    for at, row in enumerate(rows):
        size += _length(template, _LABELS + best[at]) + _length(ids, row) + _length(more, row)
        size += _length(places, 2 * place_of[row]) + _length(places, 2 * place_of[row] + 1)
    out, spans, end = np.empty(size, np.uint8), np.full((len(numbers), 2), NULL), 0
    for at, row in enumerate(rows):
        spans[row, 0], end = end, _put(template, _OPENING, out, end)
        if ids[1][row, 0] == NULL:
            end = _put_number(numbers[row], out, _put(places, 2 * place_of[row] + 1, out, end))
        end = _put(template, _LABELS + best[at], out, _put(ids, row, out, end))
        start, end = end, _put(template, _SCORES, out, end)
        for blank in range(len(blanks)):
            _put_share(scores[at, blank - 1 if blank else best[at]], out, start + blanks[blank])
        end = _put_number(numbers[row], out, _put(places, 2 * place_of[row], out, end))
        end = _put(template, _SURE, out, end)  # the same brace closes the source
        end = _put(more, row, out, end)
        spans[row, 1] = end = _put(template, _UNSURE if uncertain[at] else _SURE, out, end)
    return out[:end], spans


@inlined
def _length(packed: Any, row: int) -> int:
    return packed[1][row, 1] - packed[1][row, 0]


@inlined
def _put(packed: Any, row: int, out: Array, at: int) -> int:
    return copy(packed[0], packed[1][row, 0], packed[1][row, 1], out, at)


@inlined
def _put_number(number: int, out: Array, at: int) -> int:
    if number == NULL:
        return at
    end, left = at + 1, number
    while left >= 10:
        end, left = end + 1, left // 10
    _put_digits(number, out, at, end)
    return end


@inlined
def _put_share(share: float, out: Array, at: int) -> None:
    _put_digits(np.rint(share * 10**DECIMALS), out, at + 1, at + _SHARE_BYTES)
    out[at], out[at + 1] = out[at + 1], ord(".")


@inlined
def _put_digits(number: Any, out: Array, start: int, end: int) -> None:
    left, ten = np.uint64(number), np.uint64(10)
    for at in range(end - 1, start - 1, -1):
        out[np.uint64(at)], left = ord("0") + np.uint8(left % ten), left // ten
