"""Writing CSV that a spreadsheet opens as it is, and in which it finds nothing to run."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO, Any

from streamjury.intake.tables.rows import as_text

_FORMULA = re.compile(r"[\t\r\n]|[\s\0-\x1f\ufeff]*+[-+=@－＋＝＠]")
_NUMBER = re.compile(r" *[-+][.,]?\d[\d.,]*+(?:[eE][-+]?\d+)?%? *", re.ASCII)


def write_csv(file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    # Excel needs the mark to read UTF-8. LibreOffice splits an unquoted text at a semicolon.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_guarded, row) for row in chain([header], rows))


def unguarded(text: str) -> str:
    """A cell as it was before `write_csv` wrote it."""
    return text[1:] if text.startswith("'") and _is_formula(text[1:]) else text


def _guarded(value: Any) -> str | float:
    if type(value) is int or (type(value) is float and value - value == 0):
        return value
    text = as_text(value)
    return "'" + text if _is_formula(text) else text


def _is_formula(text: str) -> bool:
    return _FORMULA.match(text) is not None and _NUMBER.fullmatch(text) is None
