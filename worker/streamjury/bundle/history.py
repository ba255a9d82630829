"""Which model in a folder of versions is live, and which were before it."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import orjson

from streamjury.errors import ModelError

HISTORY = "promoted.json"


class Promotion(NamedTuple):
    version: str  # the name of a model's folder
    at: str


def promotions(folder: Path) -> list[Promotion]:
    """The last is live. Any other kind of folder has none."""
    try:
        listed = orjson.loads((folder / HISTORY).read_bytes())["promotions"]
        return [Promotion(Path(entry["version"]).name, entry["at"]) for entry in listed]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise ModelError(f"{folder / HISTORY} cannot be read: {error.strerror}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(
            f"{folder / HISTORY} is damaged; delete it, and promote a version again"
        ) from error


@contextmanager
def changing(folder: Path) -> Iterator[list[Promotion]]:
    """Gives the list to change. Writers take turns, and readers see the old list or the new."""
    try:
        with (folder / ".lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            history = promotions(folder)
            yield history
            listed = {"promotions": [promotion._asdict() for promotion in history]}
            draft = folder / f".{HISTORY}"
            with draft.open("wb") as file:
                file.write(orjson.dumps(listed, option=orjson.OPT_INDENT_2) + b"\n")
                file.flush()
                os.fsync(file.fileno())
            draft.replace(folder / HISTORY)
    except OSError as error:
        raise ModelError(f"the folder of versions {folder} cannot be changed: {error}") from error
