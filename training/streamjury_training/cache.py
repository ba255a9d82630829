"""Results of slow work, kept under a digest of all that they depend on."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

from safetensors.numpy import load_file, save_file

from streamjury.kernels import Array


class Slot:
    """One set of arrays in the user's cache folder."""

    def __init__(self, name: str, *inputs: bytes | str) -> None:
        digest = hashlib.sha256()
        for part in inputs:
            digest.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "streamjury")
        self._path = folder / f"{name}-{digest.hexdigest()[:16]}.safetensors"

    def load(self) -> dict[str, Array]:
        return load_file(self._path) if self._path.exists() else {}

    def save(self, arrays: Mapping[str, Array]) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        draft = self._path.with_suffix(f".{os.getpid()}")
        save_file(dict(arrays), draft)
        draft.replace(self._path)
