"""CSV and TSV, with any of the usual separators."""

import csv
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from streamjury.errors import DataError
from streamjury.intake.tables.columns import Columns
from streamjury.intake.tables.header import TOP_ROWS, Header, data_rows, find_header, rank
from streamjury.intake.tables.rows import Rows, from_cells
from streamjury.intake.tables.text_lines import LONGEST_LINE, encoding_of, text_lines

# A table of one column has no separator, and its commas are text.
_SEPARATORS = "\0\t,;|"


def read(path: Path, columns: Columns) -> Iterator[Rows]:
    lines = partial(text_lines, path, encoding_of(path))
    separator, header, above = find_layout(list(islice(lines(), TOP_ROWS)), columns)

    def below() -> Iterator[str]:
        return islice(lines(), above, None)

    if separator == "\t" and _has_a_row_on_each_line(below(), header):
        rows: Iterable[tuple[int, list[str]]] = enumerate(map(_between_tabs, below()), above + 1)
    else:
        rows = _quoted_rows(path, _reader(below(), separator, strict=True), above, header)
    return from_cells(header.names, data_rows(header, rows), "line")


def find_layout(top: list[str], columns: Columns) -> tuple[str, Header, int]:
    """The separator that gives the likeliest header, that header, and the lines before the data."""
    layouts = []
    for separator in _SEPARATORS:
        reader = _reader(top, separator, strict=False)
        rows = [(cells, reader.line_num) for cells in reader]
        header = find_header([cells for cells, _ in rows], columns)
        layouts.append((separator, header, rows[header.skip - 1][1] if header.skip else 0))
    return max(layouts, key=lambda layout: rank(layout[1]))


def _reader(lines: Iterable[str], separator: str, strict: bool) -> Any:
    csv.field_size_limit(LONGEST_LINE)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _quoted_rows(
    path: Path, reader: Any, above: int, header: Header
) -> Iterator[tuple[int, list[str]]]:
    number, width = above + 1, len(header.names)
    try:
        for cells in reader:
            if len(cells) != width:
                if "".join(cells[width:]).strip():
                    raise csv.Error(f"it has {len(cells)} cells under a header of {width}")
                cells = (cells + [""] * width)[:width]
            yield number, cells
            number = above + reader.line_num + 1
    except csv.Error as error:
        separator = reader.dialect.delimiter.replace("\0", "\n")
        raise DataError(
            f"{path}, line {number}: {error}; put a text that holds {separator!r} or a quote "
            "in quotes, and double the quotes inside it"
        ) from error


def _has_a_row_on_each_line(lines: Iterable[str], header: Header) -> bool:
    """Most TSV is written with no quoting, so that a text may open with a quote and not close."""
    tabs = len(header.names) - 1
    return all(line.count("\t") == tabs or line.isspace() for line in lines)


def _between_tabs(line: str) -> list[str]:
    cells = line.removesuffix("\n").split("\t")
    return list(map(_unquoted, cells)) if '"' in line else cells


def _unquoted(cell: str) -> str:
    inside = cell[1:-1].replace('""', '"')
    return inside if cell == '"' + inside.replace('"', '""') + '"' else cell
