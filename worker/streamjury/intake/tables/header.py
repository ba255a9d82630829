"""The header of a grid of cells, which may stand below a title, and the rows under it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from streamjury.intake.tables.columns import Columns, likeness

TOP_ROWS = 50


class Header(NamedTuple):
    likeness: int
    agreement: int  # how many rows are as wide, which tells a separator from a comma in a text
    filled: bool  # a title has one cell
    names: list[str]
    skip: int  # the rows before the first one of data


def find_header(top: Sequence[list[str]], columns: Columns) -> Header:
    widths = Counter(len(cells) for cells in top if len(cells) > 1)
    headers = [
        Header(likeness(cells, columns), widths[len(cells)], _filled(cells) > 1, cells, at + 1)
        for at, cells in enumerate(top)
        if _filled(cells)
    ]
    if columns.numbered and headers and not (first := headers[0]).likeness:
        return first._replace(names=[str(at + 1) for at in range(len(first.names))], skip=0)
    best = max(headers, key=rank, default=Header(0, 0, False, [], 0))
    return best._replace(names=[name.strip() for name in best.names])


def rank(header: Header) -> tuple[int, int, bool]:
    return header.likeness, header.agreement, header.filled


def data_rows(
    header: Header, numbered: Iterable[tuple[int, list[str]]]
) -> Iterator[tuple[int, list[str]]]:
    """Without blank rows, and without the header again, as files that were joined have it."""
    return (row for row in numbered if "".join(row[1]).strip() and row[1] != header.names)


def _filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())
