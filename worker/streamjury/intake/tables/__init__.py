"""Data as people have it. Every command reads its tables through `read_table`."""

from collections.abc import Iterator
from pathlib import Path

from streamjury.intake.tables import delimited, fasttext, parquet, records, tass, workbooks
from streamjury.intake.tables.columns import Columns
from streamjury.intake.tables.formats import format_of
from streamjury.intake.tables.rows import Rows

__all__ = ["Columns", "Rows", "read_table"]

_READERS = {
    "delimited": delimited.read,
    "fasttext": fasttext.read,
    "json": records.read_json,
    "lines": records.read_json_lines,
    "parquet": parquet.read,
    "tass": tass.read,
    "workbook": workbooks.read,
}


def read_table(path: Path, columns: Columns = Columns()) -> Iterator[Rows]:  # noqa: B008
    """The rows of a file that are not blank, a batch at a time. `columns` help to find a header."""
    return _READERS[format_of(path, columns)](path, columns)
