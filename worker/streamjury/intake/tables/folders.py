"""The files in a folder of documents."""

import sys
from pathlib import Path

from streamjury.errors import DataError
from streamjury.intake.lines import STANDARD_INPUT
from streamjury.intake.options import Limits

_CLUTTER = (".", "~$", "__macosx", "thumbs.db", "desktop.ini")


def files_in(folder: Path) -> list[Path]:
    """At any depth and in order of name, without what a desktop or an editor leaves behind."""
    files = []
    for path in entries(folder):
        if path.is_dir() and not path.is_symlink():
            files += files_in(path)
        elif path.is_file():
            files.append(path)
    return files


def entries(folder: Path) -> list[Path]:
    try:
        return sorted(it for it in folder.iterdir() if not it.name.lower().startswith(_CLUTTER))
    except OSError as error:
        raise DataError(f"cannot read {folder}: {error}") from error


def read_document(path: Path) -> bytes:
    try:
        with sys.stdin.buffer if path == STANDARD_INPUT else path.open("rb") as file:
            # One byte past the limit is enough for intake to refuse it.
            return file.read(Limits.document_bytes + 1)
    except OSError as error:
        raise DataError(f"cannot read {path}: {error}") from error
