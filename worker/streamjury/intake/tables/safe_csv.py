"""Writing CSV that a spreadsheet opens as it is, and in which it finds nothing to run."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO, Any

from streamjury.intake.tables.rows import are_texts, as_text

_NUMBER = r" *[-+][.,]?[0-9][0-9.,]*+(?:[eE][-+]?[0-9]+)?%? *\Z"
_FORMULA = re.compile(rf"(?!{_NUMBER})(?:[\t\r\n]|[\s\0-\x1f\ufeff]*+[-+=@－＋＝＠])")


def write_csv(file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    write_columns(file, header, [zip(*rows, strict=True)])


def write_columns(
    file: IO[bytes], header: Sequence[str], batches: Iterable[Iterable[Sequence[Any]]]
) -> None:
    """Each batch is the columns of some rows."""
    file.write(codecs.BOM_UTF8)  # Excel needs it to read UTF-8
    for columns in chain([zip(header)], batches):
        # LibreOffice splits an unquoted text at a semicolon.
        writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows(zip(*map(_guarded, columns), strict=True))
        file.write(text.getvalue().encode())


def unguarded(text: str) -> str:
    """A cell as it was before `write_csv` wrote it."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text[1:]) else text


def _guarded(cells: Sequence[Any]) -> list[str | float]:
    if not are_texts(cells):
        cells = [it if type(it) in (int, float) and it - it == 0 else as_text(it) for it in cells]
    return ["'" + it if type(it) is str and _FORMULA.match(it) else it for it in cells]
