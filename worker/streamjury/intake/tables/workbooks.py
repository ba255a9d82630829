"""Excel's and LibreOffice's workbooks. A sheet is read whole."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from streamjury.errors import DataError
from streamjury.intake.options import MIB
from streamjury.intake.tables.columns import Columns, positions
from streamjury.intake.tables.header import TOP_ROWS, Header, data_rows, find_header
from streamjury.intake.tables.rows import Rows, as_text, from_cells

MOST_UNPACKED_BYTES, MOST_CELLS = 1024 * MIB, 30_000_000
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>]{0,80}(?<!/)>')
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile)


def read(path: Path, columns: Columns) -> Iterator[Rows]:
    from python_calamine import CalamineError, PasswordError, load_workbook

    try:
        if zipfile.is_zipfile(path):
            _check_size(path)
        with path.open("rb") as file, load_workbook(file) as workbook:
            sheet, header = _choose_sheet(path, workbook, columns)
    except PasswordError as error:
        raise DataError(f"{path} needs a password; save it without one") from error
    except (CalamineError, *_DAMAGE) as error:
        raise DataError(f"{path} is damaged, or is not a workbook: {error}") from error
    rows = islice(enumerate(_grid(sheet), 1), header.skip, None)
    return from_cells(header.names, data_rows(header, rows), "row")


def _choose_sheet(path: Path, workbook: Any, columns: Columns) -> tuple[Any, Header]:
    """The one that was named, or the one with the likeliest header. Notes have none."""
    from python_calamine import SheetVisibleEnum

    names = [it.name for it in workbook.sheets_metadata if it.visible == SheetVisibleEnum.Visible]
    if columns.sheet:
        names = [workbook.sheet_names[at] for at in positions(workbook.sheet_names, columns.sheet)]
    best: list[str] = []
    chosen: tuple[Any, Header] | None = None
    for name in names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        header = find_header(list(islice(_grid(sheet), TOP_ROWS)), columns)
        if header.names and (chosen is None or _strength(header) > _strength(chosen[1])):
            best, chosen = [name], (sheet, header)
        elif header.names and chosen and _strength(header) == _strength(chosen[1]):
            best.append(name)
    if chosen is None:
        sheet = f"sheet {columns.sheet!r}" if columns.sheet else "sheet"
        raise DataError(f"{path} has no {sheet} with rows; its sheets are {workbook.sheet_names}")
    if len(best) > 1:
        raise DataError(f"{path} has a table in each of the sheets {best}. Name one with --sheet")
    return chosen


def _strength(header: Header) -> int:
    """A table with an `id` is no likelier to be the one meant than another without."""
    return min(header.likeness, 2)


def _grid(sheet: Any) -> Iterator[list[str]]:
    return (list(map(as_text, cells)) for cells in (sheet.iter_rows() if sheet.height else ()))


def _check_size(path: Path) -> None:
    """calamine holds each part whole, and each sheet as the rectangle around its filled cells."""
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise DataError(
                f"{path} unpacks to over {MOST_UNPACKED_BYTES // MIB:,} MiB; save it as CSV"
            )
        for part in archive.infolist():
            with archive.open(part) as file:
                height, width, edge = 0, 0, b""
                while piece := file.read(MIB):
                    if cells := _FILLED_CELL.findall(edge + piece):
                        letters, rows = map(set, zip(*cells, strict=True))
                        height = max(height, *map(int, rows))
                        width = max(width, *map(_column_number, letters))
                    edge = piece[-128:]
            if height * width > MOST_CELLS:
                raise DataError(
                    f"{path} has a sheet of {height:,} rows by {width:,} columns, which is over "
                    f"{MOST_CELLS:,} cells; delete any stray cell far from the table, or use CSV"
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))
