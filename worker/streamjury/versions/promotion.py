"""Promoting a model in a folder of versions, and rolling it back."""

import shutil
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from streamjury.bundle.folder import MANIFEST, check_replaceable, locate, named, versions
from streamjury.bundle.history import Promotion, changing, promotions
from streamjury.errors import ModelError
from streamjury.model import Model, load
from streamjury.versions.checking import checked


class Change(NamedTuple):
    version: str
    model: Model
    before: Model | None  # None also if it was broken


def promote(folder: Path, version: str, *, replacing: Promotion | None = None) -> Change:
    """Make a version live. A model from elsewhere is copied in first.

    With `replacing`, nothing is promoted unless that promotion is still the last.
    """
    if (folder / MANIFEST).exists():
        raise ModelError(f"{folder} is one model; name a folder of versions, or a new folder")
    source, before = _source(folder, version), _live(folder)
    model = checked(source, before.kind if before else None)
    with suppress(OSError):  # `changing` says what is wrong with the folder
        folder.mkdir(parents=True)
    with changing(folder) as history:
        if replacing and history[-1:] != [replacing]:
            raise ModelError(f"{folder} had another promotion meanwhile, so {version} is not live")
        name = _brought_in(folder, source, model)
        if not history or history[-1].version != name:
            history.append(Promotion(name, f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"))
    return Change(name, model, before)


def roll_back(folder: Path) -> Change:
    """Undo the last promotion."""
    locate(folder)
    with changing(folder) as history:
        if len(history) < 2:
            raise ModelError(f"{folder} has no earlier promotion to go back to; promote a version")
        history.pop()
        return Change(history[-1].version, checked(folder / history[-1].version), _live(folder))


def succession(folder: Path, version: str | None) -> tuple[Promotion, Path]:
    """The live promotion, and a place for a new version, which is named for the time by default."""
    locate(folder)
    if not (history := promotions(folder)):
        raise ModelError(
            f"{folder} is one model; start a folder of versions with: "
            f"streamjury models promote NEW_FOLDER {folder}"
        )
    name = version or f"{datetime.now(UTC):%Y%m%d-%H%M%S}"
    if name.startswith(".") or "/" in name or (folder / name).exists():
        raise ModelError(f"{name} cannot be a new version in {folder}; give a plain, unused name")
    check_replaceable(folder / name)
    return history[-1], folder / name


def _source(folder: Path, version: str) -> Path:
    if (folder / version / MANIFEST).exists():
        return folder / version
    if named(version).exists():
        return locate(version)
    known = ", ".join(found.name for found in versions(folder)) or "it has none"
    raise ModelError(
        f"{version} is no version in {folder} ({known}), no model folder and no starter's name"
    )


def _live(folder: Path) -> Model | None:
    """A broken model must not stand in the way of its successor."""
    with suppress(ModelError):
        return checked(folder) if promotions(folder) else None
    return None


def _brought_in(folder: Path, source: Path, model: Model) -> str:
    """The name of the model in the folder. If its own is taken, its digest is added."""
    if source.parent.resolve() == folder.resolve():
        return source.name
    plain = source.resolve().name
    for name in (plain, f"{plain}-{model.id.rpartition('@')[2]}"):
        if not (folder / name).exists():
            with tempfile.TemporaryDirectory(dir=folder, prefix=".") as aside:
                (draft := Path(aside, name)).mkdir()
                for file in filter(Path.is_file, source.iterdir()):
                    shutil.copyfile(file, draft / file.name)
                draft.rename(folder / name)
        with suppress(ModelError):
            if load(folder / name).id == model.id:
                return name
    raise ModelError(f"{folder / name} is in the way of {source}; move or delete it")
