"""Reading labelled data. A document's text goes through the same intake as in the worker."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from streamjury.errors import DataError
from streamjury.intake import open_reader
from streamjury.intake.json_values import parse, whole_characters
from streamjury.intake.readings import Content, Kind, RawMessage, Refusal
from streamjury.intake.tables import read_rows
from streamjury_training.examples import Examples
from streamjury_training.progress import say

_FIELDS = ("text", "label")


class Columns(NamedTuple):
    text: str | None = None
    label: str | None = None
    sheet: str | None = None


def read_labelled(kind: Kind, paths: Sequence[Path], columns: Columns = Columns()) -> Examples:  # noqa: B008
    """A row whose text can never be labelled is left out, and the user is told."""
    examples = Examples([], [])
    for path in paths:
        rows = [
            _labelled_row(f"{path}, line {line}", row) for line, row in read_rows(path, _FIELDS)
        ]
        texts = _through_intake(kind, path, [text for text, _ in rows])
        kept = [(text, row[1]) for text, row in zip(texts, rows, strict=True) if text]
        if not kept:
            raise DataError(f"{path} has no row with a text and a label")
        examples.texts.extend(text for text, _ in kept)
        examples.labels.extend(label for _, label in kept)
    return examples


def read_unlabelled(kind: Kind, paths: Sequence[Path]) -> list[str]:
    """A line is a text, or JSON with a `text`."""
    texts: list[str] = []
    with closing(open_reader("tweets")) as reader:
        for path in paths:
            readings = reader.read([RawMessage(row) for _, row in read_rows(path, ["text"])])
            found = [reading.text for reading in readings if isinstance(reading, Content)]
            if not found:
                raise DataError(f"{path} has no text; give one text, or one JSON tweet, to a line")
            texts += filter(None, _through_intake(kind, path, found))
    return texts


def _labelled_row(place: str, line: bytes) -> tuple[str, str]:
    try:
        row = parse(line)
    except (ValueError, Refusal):
        row = None
    if not isinstance(row, dict):
        raise DataError(
            f"{place} is not a JSON object; labelled data is a .csv file, or JSON Lines "
            'with one row such as {"text": "what a day", "label": "P"} on each line'
        )
    fields = {name.strip().lower(): value for name, value in row.items()} | row
    if missing := [name for name in _FIELDS if name not in fields]:
        raise DataError(f"{place} has no field {missing[0]!r}; its fields are {list(row)}")
    label = _as_text(fields["label"]).strip()
    if not label or isinstance(fields["label"], list | dict):
        raise DataError(f"{place} has the label {label or 'null'}; give each row one label")
    return _as_text(fields["text"]), label


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return whole_characters(value)
    return "" if value is None else orjson.dumps(value).decode()


def _through_intake(kind: Kind, path: Path, texts: list[str]) -> list[str]:
    """Each text as members will see it, or "" where intake refuses it."""
    readings: list[Any]
    if kind == "tweets":
        readings = [Content(text) if text.strip() else Refusal("empty", "") for text in texts]
    else:
        with closing(open_reader(kind)) as reader:
            readings = reader.read_texts(texts)
    reasons = Counter(reading.reason for reading in readings if isinstance(reading, Refusal))
    for reason, count in reasons.items():
        say(f"{path}: left out {count} of {len(texts)} rows as {reason}")
    return [reading.text if type(reading) is Content else "" for reading in readings]
