"""Results of slow work, kept under a digest of all that they depend on."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from time import time

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from streamjury.errors import SettingsError
from streamjury.kernels import Array
from streamjury_training.progress import steps

_AT_ONCE = 64
_SECONDS_KEPT = 30 * 86_400


class Slot:
    """One set of arrays in the user's cache folder."""

    def __init__(self, name: str, *inputs: str | Array) -> None:
        self._name, self._path = name, _place(name, inputs).with_suffix(".safetensors")

    def load(self) -> dict[str, Array]:
        return load_file(self._path) if os.access(self._path, os.R_OK) else {}

    def save(self, arrays: Mapping[str, Array]) -> None:
        with _writing(self._path):
            draft = self._path.with_suffix(f".{os.getpid()}")
            save_file(dict(arrays), draft)
            draft.replace(self._path)
        # Each new set of data leaves tens of megabytes, which regular retraining would pile up.
        for other in self._path.parent.glob(f"{self._name}-*"):
            with suppress(OSError):
                if time() - other.stat().st_mtime > _SECONDS_KEPT:
                    other.unlink()

    def clear(self) -> None:
        with suppress(OSError):
            self._path.unlink()


class VectorStore:
    """A vector for each text. Each is kept as it is made, so that a stopped run loses few."""

    def __init__(self, name: str, *inputs: str | Array) -> None:
        self._path = _place(name, inputs).with_suffix(".sqlite")

    def vectors(
        self, texts: Sequence[Array], encode: Callable[[Array], Array], doing: str
    ) -> Array:
        keys = [hashlib.sha256(text.tobytes()).digest() for text in texts]
        with _writing(self._path), closing(sqlite3.connect(self._path, timeout=60)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")

            def kept(key: bytes) -> tuple[bytes]:
                return store.execute("SELECT vector FROM vectors WHERE key = ?", [key]).fetchone()

            new = [*{key: at for at, key in enumerate(keys) if not kept(key)}.values()]
            for start in steps(range(0, len(new), _AT_ONCE), doing):
                made = [
                    (keys[at], encode(texts[at]).astype(np.float16).tobytes())
                    for at in new[start : start + _AT_ONCE]
                ]
                with store:
                    store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", made)
            return np.array([np.frombuffer(kept(key)[0], np.float16) for key in keys], np.float32)


def digest_of(*inputs: str | Array) -> str:
    digest = hashlib.sha256()
    for part in inputs:
        content = part.encode() if isinstance(part, str) else part.tobytes()
        digest.update(hashlib.sha256(content).digest())
    return digest.hexdigest()[:16]


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        # What is kept derives from the user's data, so it is for that user alone.
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        yield
    except (OSError, SafetensorError, sqlite3.Error) as error:
        raise SettingsError(
            f"training cannot keep its work in {path.parent}: {error}; "
            "make room there, or set XDG_CACHE_HOME to a folder that you may write to"
        ) from error


def _place(name: str, inputs: Sequence[str | Array]) -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "streamjury")
    return folder / f"{name}-{digest_of(*inputs)}"
