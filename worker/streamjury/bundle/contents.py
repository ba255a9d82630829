"""What a model is made of, and how that maps onto a manifest and files."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from streamjury.bundle import folder as model_folder
from streamjury.ensemble.combiners import COMBINERS
from streamjury.ensemble.doubt import Doubt
from streamjury.ensemble.jury import Cascade, Jury, Stage
from streamjury.errors import ModelError
from streamjury.intake.readings import Kind
from streamjury.kernels import Array
from streamjury.members import member_class
from streamjury.members.member import Parts

_WEIGHTS = "safetensors"


@dataclass(frozen=True)
class Contents:
    name: str
    kind: Kind
    lang: str
    labels: list[str]
    vocabulary: Array
    jury: Jury
    doubt: Doubt
    training: dict[str, Any]  # how it was trained and how it scored, for people to read
    fingerprints: Array | None = None  # of the training texts, so that a test can leave them out


def save(contents: Contents, folder: Path) -> None:
    files: dict[str, bytes] = {}

    def put(name: str, parts: Parts) -> dict[str, Any]:
        files.update({f"{name}.{file}": content for file, content in parts.files.items()})
        if parts.arrays:
            arrays = {key: np.ascontiguousarray(array) for key, array in parts.arrays.items()}
            files[f"{name}.{_WEIGHTS}"] = safetensors.numpy.save(arrays)
        return parts.settings

    def put_stage(name: str, stage: Stage) -> dict[str, Any]:
        members = stage.members.items()
        return {
            "members": [{"name": own, "settings": put(own, one.parts)} for own, one in members],
            "combiner": put(f"{name}-combiner", stage.combiner.parts),
        }

    put("vocabulary", Parts({"keys": contents.vocabulary}))
    if contents.fingerprints is not None:
        put("fingerprints", Parts({"keys": contents.fingerprints}))
    cascade, doubt = contents.jury.cascade, asdict(contents.doubt)
    if doubt["confidence"] is None:
        del doubt["confidence"]  # so that a worker of an earlier release opens the model
    manifest = {
        "name": contents.name,
        "kind": contents.kind,
        "lang": contents.lang,
        "labels": contents.labels,
        "first": put_stage("first", contents.jury.first),
        "cascade": cascade and put_stage("cascade", cascade) | {"threshold": cascade.threshold},
        "doubt": doubt,
        "training": contents.training,
    }
    try:
        model_folder.write(folder, manifest, files)
    except OSError as error:
        raise ModelError(f"the model cannot be written to {folder}: {error}") from error


def load(folder: Path) -> tuple[Contents, str]:
    """The contents, and their digest."""
    manifest, files = model_folder.read(folder)

    def get(name: str, settings: dict[str, Any]) -> Parts:
        prefix = f"{name}."
        own = {file.removeprefix(prefix): files[file] for file in files if file.startswith(prefix)}
        arrays = safetensors.numpy.load(own.pop(_WEIGHTS)) if _WEIGHTS in own else {}
        return Parts(arrays, settings, own)

    def get_stage(name: str) -> tuple[Any, Any]:
        members = {member["name"]: member["settings"] for member in manifest[name]["members"]}
        try:
            classes = {own: member_class(own) for own in members}
        except ModelError as error:
            raise ModelError(f"the model at {folder} cannot be opened: {error}") from error
        combiner = get(f"{name}-combiner", manifest[name]["combiner"])
        return (
            {own: classes[own](get(own, settings)) for own, settings in members.items()},
            COMBINERS[combiner.settings["name"]](combiner),
        )

    try:
        cascade = manifest["cascade"]
        contents = Contents(
            name=manifest["name"],
            kind=manifest["kind"],
            lang=manifest["lang"],
            labels=manifest["labels"],
            vocabulary=get("vocabulary", {}).arrays["keys"],
            jury=Jury(
                Stage(*get_stage("first")),
                cascade and Cascade(*get_stage("cascade"), cascade["threshold"]),
            ),
            doubt=Doubt(**manifest["doubt"]),
            training=manifest["training"],
            fingerprints=get("fingerprints", {}).arrays.get("keys"),
        )
    except (KeyError, TypeError) as error:
        raise model_folder.damaged(folder, f"its manifest is wrong at {error}") from error
    return contents, model_folder.digest(manifest)
