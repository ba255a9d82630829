import json
import shutil
from pathlib import Path

import pytest

import streamjury
from small_models import edit_manifest
from streamjury.bundle import contents
from streamjury.bundle.folder import STARTERS


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(STARTERS / "sentiment-es", tmp_path / "model"))


def test_a_copy_has_the_same_id_however_its_manifest_is_laid_out(folder):
    edit_manifest(folder, lambda manifest: None)
    assert streamjury.load(folder).id == streamjury.load("sentiment-es").id


def test_a_changed_setting_changes_the_id(folder):
    edit_manifest(folder, lambda manifest: manifest["doubt"].update(known_share=0.123))
    assert streamjury.load(folder).id != streamjury.load("sentiment-es").id


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (
            lambda f: (f / "static.safetensors").write_bytes(b"x"),
            "static.safetensors does not match",
        ),
        (lambda f: (f / "static.safetensors").unlink(), "static.safetensors: No such file"),
        (lambda f: (f / "manifest.json").write_text("{"), "damaged"),
        (lambda f: (f / "manifest.json").unlink(), "no model at .*sentiment-en"),
        (lambda f: edit_manifest(f, lambda m: m.pop("labels")), "wrong at 'labels'"),
        (lambda f: edit_manifest(f, lambda m: m.update(format=99)), "format 99.*upgrade"),
        (
            lambda f: edit_manifest(f, lambda m: m["first"]["members"][0].update(name="os:system")),
            "os:system.*upgrade",
        ),
    ],
)
def test_damage_is_named(folder, damage, message):
    damage(folder)
    with pytest.raises(streamjury.ModelError, match=message):
        streamjury.load(folder)


def test_saving_replaces_a_model_and_keeps_the_user_s_files(folder):
    (folder / "notes.txt").write_text("mine")
    shutil.copytree(STARTERS / "sentiment-es", folder / "v1")
    contents.save(contents.load(STARTERS / "topics-gov")[0], folder)
    listed = json.loads((folder / "manifest.json").read_text())["checksums"]
    assert streamjury.load(folder).id == streamjury.load("topics-gov").id
    assert {path.name for path in folder.iterdir()} - {*listed, "README.md"} == {
        "manifest.json",
        "notes.txt",
        "v1",
    }
    assert streamjury.load(folder / "v1").id == streamjury.load("sentiment-es").id
    assert list(folder.parent.iterdir()) == [folder]


def test_an_interrupted_save_leaves_the_old_model(folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", interrupt)
    with pytest.raises(KeyboardInterrupt):
        contents.save(contents.load(STARTERS / "topics-gov")[0], folder)
    assert streamjury.load(folder).id == streamjury.load("sentiment-es").id
