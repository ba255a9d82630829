"""The lines of a file, gzipped or not, or of standard input."""

import codecs
import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from streamjury.errors import DataError
from streamjury.intake.readings import Refusal
from streamjury.kernels import Array
from streamjury.packed import Packed, as_buffer

STANDARD_INPUT = Path("-")
LONGEST_LINE = 128 << 20
_BLOCK_BYTES = 500_000
_KEEP = "surrogateescape"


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


def read_blocks(path: Path) -> Iterator[tuple[Array, Packed]]:
    """The lines that are not blank, and their numbers. They are UTF-8, or as they were if not."""
    first, unended, waiting = 1, list[str](), 0
    for piece in _pieces(path):
        ended, newline, rest = piece.rpartition("\n")
        if newline:
            lines = _split("".join([*unended, ended, newline]).encode(errors=_KEEP))
            if len(rows := _not_blank(lines)):
                yield first + rows, lines.select(rows)
            first, unended, waiting = first + len(lines), [], 0
        unended.append(rest)
        if (waiting := waiting + len(rest)) > LONGEST_LINE:
            raise DataError(
                f"{path}, line {first} has over {LONGEST_LINE:,} characters; "
                "give one message to a line"
            )


def read_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    for numbers, lines in read_blocks(path):
        yield from zip(numbers.tolist(), lines, strict=True)


def _pieces(path: Path) -> Iterator[str]:
    with open_bytes(path) as file:
        characters = codecs.getincrementaldecoder(json.detect_encoding(file.peek(4)))(_KEEP)
        decoder = io.IncrementalNewlineDecoder(characters, translate=True)
        # Whoever writes to a pipe may be waiting for the answers so far.
        piped, last = not path.is_file(), False
        while not last:
            data = file.read1(_BLOCK_BYTES) if piped else file.read(_BLOCK_BYTES)
            last = len(data) < (1 if piped else _BLOCK_BYTES)
            yield decoder.decode(data, last) + "\n" * last


def _split(block: bytes) -> Packed:
    buffer = as_buffer([block])
    ends = np.flatnonzero(buffer == ord("\n"))
    return Packed(buffer, np.column_stack([np.r_[0, ends[:-1] + 1], ends]))


def _not_blank(lines: Packed) -> Array:
    first = lines.buffer[lines.spans[:, 0]]
    kept = (first > ord(" ")) & (first < 128)
    for row in np.flatnonzero(~kept & (lines.lengths > 0)).tolist():
        kept[row] = not lines[row].decode(errors=_KEEP).isspace()
    return np.flatnonzero(kept)
