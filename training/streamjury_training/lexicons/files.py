"""The entries of a lexicon's file, gzipped or not, with errors that name the line."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from lxml import etree

from streamjury.errors import DataError
from streamjury.intake.plain_text import decode, plain_text
from streamjury.intake.readings import Refusal

Entry = TypeVar("Entry")
Item = TypeVar("Item")


def cells(line: str) -> list[str]:
    """Between tabs, and without the quotes that a spreadsheet adds."""
    return [cell.strip('" ') for cell in line.split("\t")]


def _read_text(path: Path) -> str:
    data = _read_bytes(path)
    try:
        return plain_text(decode(data)) if data else ""
    except Refusal as error:
        raise _unreadable(path, "it is not text") from error


def read_entries(
    path: Path, parse: Callable[[str], Entry], example: str, comment: str = "#"
) -> list[Entry]:
    """An entry for each line that is neither blank nor a comment."""
    lines = (
        (number, line)
        for number, line in enumerate(map(str.strip, _read_text(path).splitlines()), 1)
        if line and not line.startswith(comment)
    )
    return _parsed(path, lines, parse, example)


def read_elements(
    path: Path, tag: str, parse: Callable[[etree._Element], Entry], example: str
) -> list[Entry]:
    try:
        root = etree.fromstring(_read_bytes(path), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise _unreadable(path, error) from error
    elements = ((element.sourceline, element) for element in root.iter(f"{{*}}{tag}"))
    return _parsed(path, elements, parse, example)


def _parsed(
    path: Path, items: Iterator[tuple[object, Item]], parse: Callable[[Item], Entry], example: str
) -> list[Entry]:
    entries = []
    for number, item in items:
        try:
            entries.append(parse(item))
        except (ValueError, LookupError) as error:
            raise DataError(
                f"{path}, line {number} is not an entry such as {example!r}; "
                "mend the line, or download the file again"
            ) from error
    if not entries:
        raise _unreadable(path, f"it has no entry such as {example!r}")
    return entries


def _read_bytes(path: Path) -> bytes:
    try:
        data = path.read_bytes()
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (OSError, EOFError, zlib.error) as error:
        raise _unreadable(path, error) from error


def _unreadable(path: Path, reason: object) -> DataError:
    return DataError(f"the lexicon {path} cannot be read: {reason}; download it again")
