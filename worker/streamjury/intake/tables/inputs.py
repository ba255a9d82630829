"""What `classify` is given, as batches of messages in order."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from streamjury.errors import DataError
from streamjury.intake import Fields
from streamjury.intake.readings import Kind
from streamjury.intake.tables import Columns, read_table
from streamjury.intake.tables.columns import likely
from streamjury.intake.tables.folders import files_in
from streamjury.intake.tables.formats import suffix_of
from streamjury.intake.tables.messages import Batch, documents_in, rows_in, tweets_in

_NEVER_DOCUMENTS = (".xlsx", ".xlsm", ".xls", ".ods", ".parquet")
_MAYBE_DOCUMENTS = (".csv", ".tsv", ".jsonl", ".ndjson")
_TABLES_IF_TOLD = (*_MAYBE_DOCUMENTS, ".json", ".txt")


def batches(
    kind: Kind,
    paths: Sequence[Path],
    fields: Fields,
    columns: Columns,
    *,
    prefer_rows: bool,
    note: Callable[[str], None],
) -> Iterator[Batch]:
    """A CSV file may be one document or a table of them; `prefer_rows` says which."""
    documents: list[Path] = []
    for path in paths:
        if kind == "tweets":
            for file in _files(path):
                yield from tweets_in(file, fields, columns)
            continue
        tables = _NEVER_DOCUMENTS + (_TABLES_IF_TOLD if columns.text else ())
        table = path.is_file() and suffix_of(path) in tables
        if not table and _has_a_text_column(path):
            table = prefer_rows
            if not table:
                note(f"{path} is one document; to label each of its rows, give --text-column")
        if table:
            yield from documents_in(documents, fields)
            yield from rows_in(kind, path, fields, columns)
            documents = []
        else:
            documents += _files(path)
    yield from documents_in(documents, fields)


def _files(path: Path) -> list[Path]:
    if not (files := files_in(path) if path.is_dir() else [path]):
        raise DataError(f"the folder {path} has no files")
    return files


def _has_a_text_column(path: Path) -> bool:
    if not (path.is_file() and suffix_of(path) in _MAYBE_DOCUMENTS):
        return False
    try:
        rows = next(read_table(path), None)
    except DataError:
        return False
    return rows is not None and bool(likely(rows.names, "text"))
