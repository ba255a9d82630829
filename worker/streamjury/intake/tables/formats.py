"""Tells a data file's format from how it starts, and from its name."""

import json
import re
from pathlib import Path
from typing import Literal, TypeAlias

from streamjury.errors import DataError
from streamjury.intake.lines import STANDARD_INPUT, open_bytes
from streamjury.intake.tables.columns import Columns, likely
from streamjury.intake.tables.delimited import find_layout

Format: TypeAlias = Literal["delimited", "fasttext", "json", "lines", "parquet", "tass", "workbook"]

_HEAD_BYTES = 1 << 16
_WORKBOOK = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_FASTTEXT = re.compile(r'(?![{\["])(?:.*\s)?__label__\S')
_JSON_LINES = re.compile(r"[^\[].*\n\s*^\{.*\}\s*$", re.MULTILINE)
_OPEN_ARRAY = re.compile(r"\[ *[\r\n]\s*\{")
_LINES_ABOVE_A_HEADER = 5


def format_of(path: Path, columns: Columns) -> Format:
    """A pipe can be read only once, so it is taken for lines."""
    if is_pipe(path):
        return "lines"
    with open_bytes(path) as file:
        head = file.read(_HEAD_BYTES)
    if head.startswith(b"PAR1\x15"):
        return "parquet"
    if head.startswith(_WORKBOOK):
        return "workbook"
    text = head.decode(json.detect_encoding(head), "replace").lstrip()
    suffix = suffix_of(path)
    if suffix in (".jsonl", ".ndjson"):
        return "json" if _OPEN_ARRAY.match(text) else "lines"
    if suffix == ".json":
        return "lines" if _JSON_LINES.match(text) else "json"
    if suffix == ".xml":
        return "tass"
    if suffix in (".xlsx", ".xls", ".ods", ".parquet") and not has_a_header(text, columns):
        raise DataError(f"{path} is empty, or is not the {suffix} file that its name says")
    if _FASTTEXT.match(text):
        return "fasttext"
    if suffix in (".csv", ".tsv") or columns.numbered or has_a_header(text, columns):
        return "delimited"
    return "lines"


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_pipe(path: Path) -> bool:
    return path == STANDARD_INPUT or not path.is_file()


def has_a_header(text: str, columns: Columns) -> bool:
    """Whether a file that could be one of plain texts is a table, with a column of texts."""
    if text.startswith(("{", "[")):
        return False
    top = text[:_HEAD_BYTES].splitlines(keepends=True)[:_LINES_ABOVE_A_HEADER]
    _, header, _ = find_layout(top, columns)
    # "Great review, thanks" is a tweet, but it has no name that is surely a column's.
    named = header.likeness > 1 and bool(columns.text or likely(header.names, "text"))
    return named and len(header.names) > 1
