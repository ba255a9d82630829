"""What a run has finished so far, kept until it ends, so that a stopped run can go on."""

from collections.abc import Callable
from dataclasses import astuple
from importlib.metadata import version
from pathlib import Path
from time import monotonic

import numpy as np
import orjson

from streamjury.kernels import Array
from streamjury.members import member_class
from streamjury.members.member import Member, Parts
from streamjury_training.cache.slots import Slot, digest_of
from streamjury_training.corpus import Corpus
from streamjury_training.progress import say

_SECONDS_WORTH_KEEPING = 2


class Checkpoints:
    def __init__(self, corpus: Corpus) -> None:
        named = [value for value in astuple(corpus.recipe) if isinstance(value, Path)]
        files = sorted(file for path in named for file in (path, *path.rglob("*")))
        edits = [file.stat().st_mtime_ns for file in files if file.is_file()]
        texts = [
            array for own in (corpus.tokens, corpus.unlabelled) for array in (own.keys, own.bounds)
        ]
        self._run = digest_of(
            f"{version('streamjury')} {corpus.recipe} {edits}", corpus.targets, *texts
        )
        self._slots: list[Slot] = []

    def scores(self, name: str, rows: Array, make: Callable[[], Array]) -> Array:
        """The scores of a member that was fitted on these rows."""
        kept = self._once(f"the scores of {name}", rows, lambda: Parts({"all": make()}))
        return kept.arrays["all"]

    def member(self, name: str, rows: Array, fit: Callable[[Array], Member]) -> Member:
        return member_class(name)(self._once(name, rows, lambda: fit(rows).parts))

    def adopt(self, other: "Checkpoints") -> None:
        """Those of a part of this run, to be cleared with its own."""
        self._slots += other._slots

    def clear(self) -> None:
        for slot in self._slots:
            slot.clear()

    def _once(self, step: str, rows: Array, make: Callable[[], Parts]) -> Parts:
        slot = Slot("checkpoint", self._run, step, rows)
        self._slots.append(slot)
        if kept := slot.load():
            say(f"Taking {step} from a run that was stopped")
            return _unpacked(kept)
        started, parts = monotonic(), make()
        if monotonic() - started >= _SECONDS_WORTH_KEEPING:
            slot.save(_packed(parts))
        return parts


def _packed(parts: Parts) -> dict[str, Array]:
    files = parts.files | {"": orjson.dumps(parts.settings)}
    return {
        **{f"array {name}": np.ascontiguousarray(array) for name, array in parts.arrays.items()},
        **{f"file {name}": np.frombuffer(content, np.uint8) for name, content in files.items()},
    }


def _unpacked(kept: dict[str, Array]) -> Parts:
    def of(kind: str) -> dict[str, Array]:
        return {name.removeprefix(kind): kept[name] for name in kept if name.startswith(kind)}

    files = {name: content.tobytes() for name, content in of("file ").items()}
    return Parts(of("array "), orjson.loads(files.pop("")), files)
