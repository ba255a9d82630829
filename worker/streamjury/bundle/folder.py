"""A folder of files under a manifest, which gives the format version and each file's checksum."""

import hashlib
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

import orjson

from streamjury.bundle.history import promotions
from streamjury.errors import ModelError

FORMAT = 1
MANIFEST = "manifest.json"
STARTERS = Path(__file__).parent / "starters"


def named(model: str | Path) -> Path:
    """A starter's name always means the starter; `./name` is a folder of that name."""
    return STARTERS / model if model in _starters() else Path(model).expanduser()


def locate(model: str | Path) -> Path:
    """The folder that holds the model. For a folder of versions, that of the promoted one."""
    folder = named(model)
    if history := promotions(folder):
        return folder / history[-1].version
    if (folder / MANIFEST).is_file():
        return folder
    if found := versions(folder):
        raise ModelError(
            f"no version in {model} is promoted; run: "
            f"streamjury models promote {model} {found[-1].name}"
        )
    raise ModelError(
        f"no model at {model}: give a folder that holds {MANIFEST}, a folder of versions, "
        f"or a starter's name ({', '.join(_starters())})"
    )


def versions(folder: Path) -> list[Path]:
    """The models just inside a folder, the oldest first."""
    manifests = sorted(folder.glob(f"[!.]*/{MANIFEST}"), key=lambda it: (it.stat().st_mtime, it))
    return [manifest.parent for manifest in manifests]


def digest(manifest: dict[str, Any]) -> str:
    """Changes with any setting or, through the checksums, any weight."""
    return _checksum(orjson.dumps(manifest, option=orjson.OPT_SORT_KEYS))[:8]


def read(folder: Path) -> tuple[dict[str, Any], dict[str, bytes]]:
    manifest = _read_manifest(folder)
    if manifest["format"] != FORMAT:
        raise ModelError(
            f"the model at {folder} has format {manifest['format']}, and this streamjury reads "
            f"format {FORMAT}; upgrade streamjury"
        )
    files = {}
    for name, checksum in manifest["checksums"].items():
        try:
            files[name] = (folder / Path(name).name).read_bytes()
        except OSError as error:
            raise damaged(folder, f"{name}: {error.strerror}") from error
        if _checksum(files[name]) != checksum:
            raise damaged(folder, f"{name} does not match its checksum")
    return manifest, files


def check_replaceable(folder: Path) -> None:
    """A model may take the place of nothing, of an empty folder, or of another model."""
    nearest = next(filter(Path.exists, folder.resolve().parents), folder)
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise ModelError(
            f"{folder} cannot be written, as {nearest} is no folder that you may write to"
        )
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if promotions(folder):
        raise ModelError(f"{folder} holds versions; name a new folder inside it")
    if any(folder.name == promotion.version for promotion in promotions(folder.parent)):
        raise ModelError(f"{folder} is live, or kept for a rollback; name a new version")
    try:
        _read_manifest(folder)
    except ModelError:
        raise ModelError(f"{folder} is in use, and not by a model; name a new folder") from None


def write(folder: Path, manifest: dict[str, Any], files: dict[str, bytes]) -> None:
    """Written aside and then moved, so an interrupted run leaves the old model whole.

    Files that the user keeps beside an old model, such as its card, stay.
    """
    check_replaceable(folder)
    checksums = {name: _checksum(content) for name, content in files.items()}
    manifest = {"format": FORMAT, **manifest, "checksums": checksums}
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    folder = folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    old_files = _read_manifest(folder)["checksums"] if (folder / MANIFEST).exists() else []
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}-") as aside:
        draft = Path(aside, "new")
        shutil.copytree(
            folder, draft, True, lambda within, _: old_files if Path(within) == folder else []
        )
        for name, content in (files | {MANIFEST: orjson.dumps(manifest, option=options)}).items():
            (draft / name).write_bytes(content)
        old = folder.rename(Path(aside, "old"))
        try:
            draft.rename(folder)
        finally:
            if not folder.exists():
                old.rename(folder)


def damaged(folder: Path, how: str) -> ModelError:
    return ModelError(f"the model at {folder} is damaged ({how}); copy or train it again")


def _starters() -> list[str]:
    return sorted(folder.name for folder in STARTERS.iterdir())


def _read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = orjson.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError) as error:
        raise damaged(folder, f"{MANIFEST}: {error}") from error
    if not isinstance(manifest, dict) or not {"format", "checksums"} <= manifest.keys():
        raise damaged(folder, f"{MANIFEST} is not a streamjury manifest")
    return manifest


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
