"""A file as the messages that a worker would get."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from streamjury.errors import DataError
from streamjury.intake import Fields, open_reader
from streamjury.intake.columns import Numbered
from streamjury.intake.envelopes import VERSION_FIELD
from streamjury.intake.json_values import whole_characters
from streamjury.intake.lines import read_blocks
from streamjury.intake.readings import Kind, RawMessage, Refusal, Source
from streamjury.intake.tables import Columns, Rows, read_table
from streamjury.intake.tables.columns import choose, likely, positions, required
from streamjury.intake.tables.folders import read_document
from streamjury.intake.tables.formats import format_of, has_a_header, is_pipe
from streamjury.intake.tables.records import from_records, json_rows, parsed
from streamjury.intake.tables.rows import in_batches
from streamjury.packed import Packed


class Batch(NamedTuple):
    values: Packed
    sources: Sequence[Source]
    fields: Fields  # where those values hold their texts
    rows: Callable[[], Rows]  # the same as a table, for writing them back


def tweets_in(path: Path, fields: Fields, columns: Columns) -> Iterator[Batch]:
    """JSON and plain lines go to intake as they are, so each gets the worker's own outcome."""
    match format_of(path, columns):
        case "lines":
            return _as_they_are(path, read_blocks(path), fields, columns)
        case "json":
            values = (json.dumps(row).encode() for row in json_rows(path, columns))
            blocks = ((n, Packed.of(some)) for n, some in in_batches(enumerate(values, 1), len))
            return _as_they_are(path, blocks, fields, columns)
    return rows_in("tweets", path, fields, columns)


def rows_in(kind: Kind, path: Path, fields: Fields, columns: Columns) -> Iterator[Batch]:
    """Each row as a small JSON object, or for a document, as an envelope."""
    names: dict[str, str] = {}
    # Under another name than `text`, no kept column can be taken for a platform's own text.
    text = "content" if kind == "documents" else "\0text" if fields.keep else Fields.text
    own = Fields(text, keep=fields.keep)
    for rows in read_table(path, columns):
        names = names or _column_for_each_key(path, rows, fields, columns, own)
        cells = {key: rows.texts(name) for key, name in names.items()}
        if kind == "documents":
            cells[VERSION_FIELD] = ["1"] * len(rows.numbers)
        yield Batch(_as_json(cells), _sources(path, rows.numbers), own, partial(Rows._make, rows))


def documents_in(paths: Iterable[Path], fields: Fields) -> Iterator[Batch]:
    named = ((whole_characters(str(path)), read_document(path)) for path in paths)
    for names, values in in_batches(named, len):
        sources: list[Any] = [{"file": name} for name in names]
        yield Batch(
            Packed.of(values), sources, fields, partial(from_records, sources, names, "row")
        )


def _column_for_each_key(
    path: Path, rows: Rows, fields: Fields, columns: Columns, own: Fields
) -> dict[str, str]:
    names = {name: required(path, rows.names, name) for name in fields.keep}
    for key, name in [(own.id, fields.id), (own.lang, fields.lang)]:
        if name != key or positions(rows.names, name):
            names[key] = required(path, rows.names, name)
    return names | {own.text: choose(path, rows.names, "text", columns.text)}


def _as_json(cells: dict[str, list[str]]) -> Packed:
    """Filling in a template takes half the time of making a dict for each row."""
    fields = (orjson.dumps(key).replace(b"%", b"%%") + b":%b" for key in cells)
    rows = zip(*(map(orjson.dumps, column) for column in cells.values()), strict=True)
    return Packed.of(map((b"{%b}" % b",".join(fields)).__mod__, rows))


def _as_they_are(
    path: Path, blocks: Iterable[tuple[Any, Packed]], fields: Fields, columns: Columns
) -> Iterator[Batch]:
    for count, (numbers, values) in enumerate(blocks):
        if count == 0 and is_pipe(path):
            _refuse_a_table(path, values[0], columns)
        if count == 0 and len(values) > 1 and not columns.text:
            fields = _with_the_text_found(fields, values[:20])
        rows = partial(_as_rows, numbers, values, fields.text)
        yield Batch(values, _sources(path, numbers), fields, rows)


def _refuse_a_table(path: Path, line: bytes, columns: Columns) -> None:
    if line.startswith((b"PK\3\4", b"PAR1\x15")) or has_a_header(
        line.decode(errors="replace"), columns
    ):
        raise DataError(f"{path} looks like a table, which cannot be piped; give its file's name")


def _with_the_text_found(fields: Fields, values: Sequence[bytes]) -> Fields:
    """Where row after row has no text that the worker would find, a likely name stands in."""
    readings = open_reader("tweets").read(list(map(RawMessage, values)))
    if not all(isinstance(it, Refusal) and it.reason == "no_text" for it in readings):
        return fields
    names = likely(_as_rows(range(len(values)), values, "").names, "text")
    return replace(fields, text=names[0]) if len(names) == 1 else fields


def _as_rows(numbers: Sequence[int], values: Sequence[bytes], text: str) -> Rows:
    records = [
        found if isinstance(found, dict) else {text: found if isinstance(found, str) else value}
        for value, found in zip(values, map(parsed, values), strict=True)
    ]
    return from_records(records, list(map(int, numbers)), "line")


def _sources(path: Path, numbers: Any) -> Numbered:
    return Numbered.at({"file": whole_characters(str(path))}, "line", numbers)
