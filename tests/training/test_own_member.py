"""A member from another package, through its entry points."""

import importlib.metadata
import tomllib
from pathlib import Path

import pytest

import streamjury
from commands import run
from made_up import tweets, write_rows
from streamjury.errors import ModelError
from streamjury.members import member_class

EXAMPLE = Path(__file__).parents[2] / "examples" / "tally-member"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Leaves the metadata that pip would, which needs no build tool and no network."""

    def install(groups):
        info = tmp_path / "site" / "tally_member-1.0.0.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text("Name: tally-member\nVersion: 1.0.0\n")
        with (info / "entry_points.txt").open("w") as file:
            for group, points in groups.items():
                print(f"[{group}]", *map(" = ".join, points.items()), sep="\n", file=file)
        monkeypatch.syspath_prepend(info.parent)
        monkeypatch.syspath_prepend(EXAMPLE)
        return info / "entry_points.txt"

    return install


def test_the_example_trains_and_serves_and_is_missed_when_gone(install, tmp_path, own_cache):
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    entry_points, out = install(project["entry-points"]), tmp_path / "model"
    data = write_rows(tmp_path / "train.jsonl", *tweets(90))
    run("train", "tweets", "--data", data, "--out", out, "--members", "ngram,tally")
    texts, labels = tweets(30, seed=1)
    verdicts = streamjury.load(out).classify([*texts, ""], explain=True)
    assert [verdict.members["tally"] for verdict in verdicts[:-1]] == labels

    entry_points.unlink()
    with pytest.raises(
        ModelError, match=r"model at .*'tally' is not installed.*streamjury\.members"
    ):
        streamjury.load(out)


@pytest.mark.parametrize(
    ("name", "path", "message"),
    [
        ("mine", "no_such_package:Mine", "cannot be loaded .No module named 'no_such_package'"),
        ("mine", "tally_member.serving:Mine", "cannot be loaded"),
        ("mine", "tally_member.fitting:TallyFitter", "subclass of Member"),
        ("vocabulary", "tally_member.serving:Tally", "a name of its own"),
        ("ngram.2", "tally_member.serving:Tally", "a name of its own"),
    ],
)
def test_a_wrong_entry_point_is_named(install, name, path, message):
    install({"streamjury.members": {name: path}})
    with pytest.raises(ModelError, match=message):
        member_class(name)


def test_built_in_members_never_look_at_entry_points(monkeypatch):
    monkeypatch.delattr(importlib.metadata, "entry_points")
    assert streamjury.load("topics-gov").jury.members
    with pytest.raises(ImportError, match="entry_points"):
        member_class("tally")
