"""The lines of a file, gzipped or not, or of standard input."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from streamjury.errors import DataError
from streamjury.intake.readings import Refusal

STANDARD_INPUT = Path("-")


@contextmanager
def open_bytes(path: Path) -> Iterator[Any]:
    """Unpacked, if it is gzip. A fault in reading it becomes a `DataError`."""
    try:
        with ExitStack() as opened:
            file: Any = sys.stdin.buffer
            if path != STANDARD_INPUT:
                file = opened.enter_context(path.open("rb"))
            yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
    except (OSError, EOFError, UnicodeError, zlib.error, Refusal) as error:
        raise DataError(f"cannot read {path}: {error}") from error


def read_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number, as UTF-8. Bytes that are not UTF-8 stay."""
    with open_bytes(path) as file:
        encoding = json.detect_encoding(file.peek(4))
        for number, line in enumerate(io.TextIOWrapper(file, encoding, "surrogateescape"), 1):
            if not line.isspace():
                yield number, line.removesuffix("\n").encode(errors="surrogateescape")
