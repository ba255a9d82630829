"""The lines of a text file of any size, in whatever encoding a spreadsheet saved it."""

import io
import json
from collections.abc import Iterator
from functools import partial
from itertools import chain, filterfalse, islice
from pathlib import Path

from streamjury.errors import DataError
from streamjury.intake.lines import open_bytes
from streamjury.intake.options import Limits

LONGEST_LINE = Limits.document_bytes
_PIECE, _SAMPLE_LINES, _SAMPLE_LINE_BYTES = 1 << 16, 200, 4096
# A few accents say little, and most files that are not Unicode come from Excel in the West.
_HEAD_START = {"Windows-1252": 0.03}


def text_lines(path: Path, encoding: str) -> Iterator[str]:
    return chain.from_iterable(_pieces(path, encoding))


def _pieces(path: Path, encoding: str) -> Iterator[io.StringIO]:
    """Each ends where a line does."""
    with open_bytes(path) as file:
        text = io.TextIOWrapper(file, encoding, "replace")
        while piece := text.read(_PIECE):
            if len(rest := text.readline(LONGEST_LINE)) == LONGEST_LINE:
                raise DataError(f"{path} has a line of over {LONGEST_LINE:,} characters")
            yield io.StringIO(piece + rest)


def encoding_of(path: Path) -> str:
    """Judged by the first lines that are not ASCII, however far down they are."""
    with open_bytes(path) as file:
        if (marked := json.detect_encoding(file.peek(4))) != "utf-8":
            return marked
        lines = iter(partial(file.readline, _SAMPLE_LINE_BYTES), b"")
        foreign = list(islice(filterfalse(bytes.isascii, lines), _SAMPLE_LINES))
    sample = b"".join(foreign)
    text = sample.decode(errors="replace")
    damaged = text.count("\ufffd") - sample.count("\ufffd".encode())
    # A few emoji that were cut in half do not make it another encoding.
    if 4 * damaged <= len(text) - len(text.encode("ascii", "ignore")):
        return "utf-8"
    import chardet

    guesses = chardet.detect_all(sample, ignore_threshold=True, prefer_superset=True)
    best = max(guesses, key=lambda it: it["confidence"] + _HEAD_START.get(it["encoding"] or "", 0))
    if best["encoding"] is None:
        raise DataError(f"{path} is not text; if it is a table, save it as CSV in UTF-8")
    return best["encoding"]
