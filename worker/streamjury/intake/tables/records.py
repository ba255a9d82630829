"""JSON and JSON Lines. A row is an object, and a column is a field of any of them."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from streamjury.errors import DataError
from streamjury.intake.json_values import parse
from streamjury.intake.lines import open_bytes, read_lines
from streamjury.intake.mapping import find
from streamjury.intake.options import MIB
from streamjury.intake.tables.columns import Columns
from streamjury.intake.tables.rows import Rows, in_batches

LARGEST_JSON = 512 * MIB
_SPACE = re.compile(r"\s*")


def read_json_lines(path: Path, columns: Columns) -> Iterator[Rows]:
    for numbers, lines in in_batches(read_lines(path), len):
        yield _objects_only(path, numbers, list(map(parsed, lines)), "line")


def read_json(path: Path, columns: Columns) -> Iterator[Rows]:
    for numbers, values in in_batches(enumerate(json_rows(path, columns), 1), lambda _: 0):
        yield _objects_only(path, numbers, values, "row")


def parsed(line: bytes) -> Any:
    """None for what is not JSON."""
    try:
        return parse(line)
    except (ValueError, RecursionError):
        return None


def from_records(
    records: Sequence[dict[str, Any]], numbers: Sequence[int], unit: Literal["line", "row"]
) -> Rows:
    names = list(dict.fromkeys(chain.from_iterable(records)))
    return Rows(names, lambda at: [record.get(names[at]) for record in records], numbers, unit)


def json_rows(path: Path, columns: Columns) -> Iterable[Any]:
    """The rows of a JSON file, which is read whole."""
    with open_bytes(path) as file:
        data = file.read(LARGEST_JSON + 1)
        if len(data) > LARGEST_JSON:
            raise DataError(f"{path} is over {LARGEST_JSON // MIB} MiB; save it as JSON Lines")
        text = data.decode(json.detect_encoding(data))
    try:
        return [row for value in _values(text) for row in _rows_in(value, columns)]
    except (ValueError, RecursionError) as error:
        raise DataError(f"{path} is not valid JSON: {error}") from error


def _values(text: str) -> Iterator[Any]:
    """jq writes one value after another."""
    decoder, at = json.JSONDecoder(strict=False), 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        value, at = decoder.raw_decode(text, space.end())
        yield value


def _rows_in(value: Any, columns: Columns) -> Iterable[Any]:
    """An array, alone or as an API wraps it, or a table in one of the shapes that pandas writes."""
    match value:
        case list():
            return value
        case {"columns": list(names), "data": [list(), *_] as rows}:
            return (dict(zip(map(str, names), row, strict=True)) for row in rows)
        case dict() if _is_one_post(value, columns):
            return [value]
        case dict() if value and all(_is_indexed(column) for column in value.values()):
            indices = dict.fromkeys(chain.from_iterable(value.values()))
            return ({name: column.get(at) for name, column in value.items()} for at in indices)
        case dict() if len(arrays := list(filter(_holds_objects, value.values()))) == 1:
            return arrays[0]
        case dict() if value and all(isinstance(column, list) for column in value.values()):
            return (dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True))
    return [value]


def _is_one_post(value: dict[str, Any], columns: Columns) -> bool:
    """A post may hold arrays too, such as its tags. X puts one post, or many, under `data`."""
    paths = [columns.text] if columns.text else ["text", "full_text", "content", "data.text"]
    return any(isinstance(find(value, path), str) for path in paths)


def _is_indexed(column: Any) -> bool:
    return isinstance(column, dict) and all(map(str.isdecimal, column))


def _holds_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _objects_only(
    path: Path, numbers: list[int], values: list[Any], unit: Literal["line", "row"]
) -> Rows:
    for number, value in zip(numbers, values, strict=True):
        if not isinstance(value, dict):
            raise DataError(
                f"{path}, {unit} {number} is not a JSON object in UTF-8, such as "
                '{"text": "what a day", "label": "P"}. Name a table *.csv, and an array *.json'
            )
    return from_records(values, numbers, unit)
