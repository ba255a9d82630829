"""A correction: the right label for a text, for a verdict, or for both."""

from pathlib import Path
from typing import Any, NamedTuple

import orjson

from streamjury.errors import DataError
from streamjury.intake.json_values import parse, whole_characters
from streamjury.intake.mapping import primary_language


class Correction(NamedTuple):
    label: str
    text: str | None = None
    predicted: str | None = None  # the verdict's label
    lang: str | None = None
    id: str | None = None

    def as_json(self) -> bytes:
        return orjson.dumps({name: field for name, field in self._asdict().items() if field})


def read_correction(value: bytes) -> Correction:
    """Raises `DataError`, whose words hold nothing of the message."""
    try:
        fields = parse(value)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise DataError("it is not a JSON object")
    return _correction(fields)


def read_sheet(path: Path) -> list[Correction]:
    """The rows of a table that have a label. The others are yet to be labelled."""
    from streamjury.intake.tables import read_table
    from streamjury.intake.tables.columns import required
    from streamjury.intake.tables.safe_csv import unguarded

    corrections = []
    for rows in read_table(path):
        required(path, rows.names, "label")
        columns = {name: rows.texts(name) for name in Correction._fields}
        for row, number in enumerate(rows.numbers):
            fields = {name: unguarded(cells[row]) for name, cells in columns.items()}
            try:
                corrections += [_correction(fields)] if fields["label"].strip() else []
            except DataError as error:
                raise DataError(f"{path}, {rows.unit} {number} is no correction: {error}") from None
    return corrections


def _correction(fields: dict[str, Any]) -> Correction:
    label, text, predicted, lang, id = (_field(fields, name) for name in Correction._fields)
    if not label:
        raise DataError("it has no `label`")
    if not (id or text or predicted):
        raise DataError("it has no `id`, no `text`, and no verdict's label as `predicted`")
    return Correction(label, text, predicted, lang and primary_language(lang), id)


def _field(fields: dict[str, Any], name: str) -> str | None:
    """Labels and ids are often numbers."""
    field = fields.get(name)
    if type(field) is int and name != "text":
        return str(field)
    if not isinstance(field, str | None):
        raise DataError(f"its `{name}` is not a string")
    return whole_characters(field or "").strip() or None
