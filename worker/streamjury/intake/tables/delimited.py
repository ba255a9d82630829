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

    width = len(header.names)
    if separator == "\t" and _has_a_row_on_each_line(below(), width):
        cells = (_fitted(_between_tabs(line), width) for line in below())
        rows: Iterable[tuple[int, list[str]]] = enumerate(cells, above + 1)
    else:
        rows = _quoted_rows(path, below(), separator, above, width)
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
    path: Path, lines: Iterable[str], separator: str, above: int, width: int
) -> Iterator[tuple[int, list[str]]]:
    reader, number = _reader(lines, separator, strict=True), above + 1
    try:
        for cells in reader:
            yield number, cells if len(cells) == width else _fitted(cells, width)
            number = above + reader.line_num + 1
    except csv.Error as error:
        held = separator.replace("\0", "\n")
        raise DataError(
            f"{path}, line {number}: {error}; put a text that holds {held!r} or a quote "
            "in quotes, and double the quotes inside it"
        ) from error


def _fitted(cells: list[str], width: int) -> list[str]:
    if "".join(cells[width:]).strip():
        raise csv.Error(f"it has {len(cells)} cells under a header of {width}")
    return (cells + [""] * width)[:width]


def _has_a_row_on_each_line(lines: Iterable[str], width: int) -> bool:
    """Most TSV is written with no quoting, so that a text may open with a quote and not close.

    Where a quoted text goes on over a line's end, a line with a quote is short of cells.
    """
    return all(
        (cells := line.count("\t") + 1) == width
        or (cells < width and '"' not in line)
        or line.isspace()
        for line in lines
    )


def _between_tabs(line: str) -> list[str]:
    cells = line.removesuffix("\n").split("\t")
    return list(map(_unquoted, cells)) if '"' in line else cells


def _unquoted(cell: str) -> str:
    inside = cell[1:-1].replace('""', '"')
    return inside if cell == '"' + inside.replace('"', '""') + '"' else cell
