"""A root on the local file system."""

import errno
import os
import stat
from pathlib import Path
from urllib.parse import unquote

from streamjury.errors import SettingsError
from streamjury.intake.guards import check_size
from streamjury.intake.references.faults import down, forbidden, missing

_LONGEST_PATH = 4096
_MISSING = (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG)


def local_path(location: str) -> str | None:
    """None for the URL of a store."""
    if location.startswith("file://"):
        return unquote(location.removeprefix("file://"))
    return None if "://" in location else location


class Folder:
    def __init__(self, root: str) -> None:
        self._root = Path(local_path(root) or "")
        if not self._root.is_absolute():
            raise SettingsError(f"The root {root!r} is relative. Give its full path.")

    def fetch(self, reference: str, limit: int) -> bytes | None:
        """None if the reference is not under this root."""
        path = local_path(reference) or ""
        if not path.startswith("/") or "\0" in path or len(path) > _LONGEST_PATH:
            return None
        root, target = Path(os.path.realpath(self._root)), Path(os.path.realpath(path))
        if not target.is_relative_to(root):
            return None
        try:
            folder = os.open(root, os.O_RDONLY | os.O_DIRECTORY)
        except OSError as error:
            raise down(self._root, error) from error
        try:
            return _read_beneath(folder, target.relative_to(root), limit, reference)
        except OSError as error:
            if error.errno in _MISSING:
                raise missing(reference) from None
            if error.errno in (errno.EACCES, errno.EPERM, errno.ELOOP, errno.ENXIO):
                raise forbidden(reference, f"cannot be read: {error.strerror}") from None
            raise down(self._root, error) from error


def _read_beneath(descriptor: int, path: Path, limit: int, reference: str) -> bytes:
    """Opens a step at a time, so that a link put there after the check is not followed."""
    try:
        for name in path.parts:
            # O_NONBLOCK: opening a named pipe would wait for ever.
            inner = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=descriptor)
            os.close(descriptor)
            descriptor = inner
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise missing(reference)
        check_size(status.st_size, limit, "document_bytes")
        with os.fdopen(descriptor, "rb", closefd=False) as file:
            return file.read(status.st_size)
    finally:
        os.close(descriptor)
