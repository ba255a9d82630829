"""The rows of a file of tweets or of labelled data: lines as they are, and CSV rows as JSON."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import orjson

from streamjury.errors import DataError
from streamjury.intake.lines import open_bytes, read_lines
from streamjury.intake.plain_text import decode

# A table of one column has no separator, and its commas are text.
_SEPARATORS = "\0,;\t|"
_LINES_ABOVE_THE_HEADER = 20


def read_rows(
    path: Path, columns: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[int, bytes]]:
    """Each row with its line number. `columns` are matched in any case; the first is the text."""
    if not path.name.lower().removesuffix(".gz").endswith((".csv", ".tsv")):
        return _lines(path, columns[0])
    with open_bytes(path) as file:
        lines = io.StringIO(decode(file.read()), newline=None)
    above, separator, header = _find_header(path, lines, columns)
    if missing := [column for column in columns if column not in (*header, *optional)]:
        raise DataError(f"{path} has no column {missing[0]!r}; its columns are {header}")
    return _table_rows(path, lines, above, separator, header)


def _lines(path: Path, text_column: str) -> Iterator[tuple[int, bytes]]:
    """A table under another name is refused, or its header and cells would be labelled as text."""
    lines = read_lines(path)
    for number, line in islice(lines, 1):
        cells = re.split("[,;\t|]", line.decode(errors="replace").lower().replace('"', ""))
        is_header = (
            len(cells) > 1 and text_column.lower() in cells and line.lstrip()[:1] not in b"{["
        )
        if is_header or line.startswith(b"PK\3\4"):
            raise DataError(f"{path} looks like a table; save it as CSV, in a file named *.csv")
        yield number, line
    yield from lines


def _table_rows(
    path: Path, lines: io.StringIO, above: int, separator: str, header: list[str]
) -> Iterator[tuple[int, bytes]]:
    csv.field_size_limit(2**31 - 1)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = above + 1
    try:
        for cells in rows:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise csv.Error(f"it has {len(cells)} cells under a header of {len(header)}")
            if any(cell.strip() for cell in cells):
                yield number, orjson.dumps(dict(zip(header, cells, strict=False)))
            number = above + rows.line_num + 1
    except csv.Error as error:
        raise DataError(
            f"{path}, line {number}: {error}; put a text that holds {separator!r} or a quote "
            "in quotes, and double the quotes inside it"
        ) from error


def _find_header(
    path: Path, lines: io.StringIO, columns: Sequence[str]
) -> tuple[int, str, list[str]]:
    """The first line that names the first column: its number, its separator, and its names."""
    wanted = {column.lower(): column for column in columns}
    for number, line in enumerate(islice(lines, _LINES_ABOVE_THE_HEADER), 1):
        for separator in _SEPARATORS:
            names = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            header = [wanted.get(name.strip().lower(), name.strip()) for name in names]
            if twice := [column for column in columns if header.count(column) > 1]:
                raise DataError(f"{path}, line {number}: two columns are named {twice[0]!r}")
            if columns[0] in header:
                return number, separator, header
    raise DataError(f"{path} has no header with a column named {columns[0]!r}")
