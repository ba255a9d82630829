"""The schemas of what comes in, and the manual, against the code."""

import json
import re
from dataclasses import fields
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from intake.files import read
from streamjury.intake import Limits
from streamjury.intake.readings import Content, Refusal
from streamjury.intake.reasons import NOTICE_KINDS, REASONS

ROOT = Path(__file__).parents[2]
KINDS = {"tweet": "tweets", "envelope": "documents"}


def validator(name):
    schema = json.loads((ROOT / f"schemas/{name}.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


@pytest.mark.parametrize(
    "path",
    [path for name in KINDS for path in sorted(ROOT.glob(f"schemas/examples/{name}/*.json"))],
    ids=lambda path: path.stem,
)
def test_examples_are_valid_and_read(path):
    example = json.loads(path.read_text())
    validator(path.parent.name).validate(example)
    reading = read(KINDS[path.parent.name], path.read_bytes())
    if "reference" in example:
        assert reading.reason == "forbidden_reference"
    else:
        assert isinstance(reading, Content)
        assert reading.id == example.get("id")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("tweet", {"body": "hi"}),
        ("tweet", {"text": " "}),
        ("envelope", {"streamjury_envelope": 1}),
        ("envelope", {"streamjury_envelope": 2, "content": "a"}),
        ("envelope", {"streamjury_envelope": 1, "content": "a", "reference": "/b"}),
    ],
)
def test_schema_and_reader_refuse_alike(name, value):
    assert not validator(name).is_valid(value)
    assert isinstance(read(KINDS[name], value), Refusal)


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        ("Reasons", REASONS),
        ("Notices", NOTICE_KINDS),
        ("Limits", [field.name for field in fields(Limits)]),
    ],
)
def test_the_manual_lists_them_all(heading, names):
    manual = (ROOT / "docs/intake.md").read_text(encoding="utf-8")
    section = manual.split(f"## {heading}\n")[1].split("\n## ")[0]
    assert re.findall(r"^\| `(\w+)`", section, re.MULTILINE) == list(names)


def test_no_pattern_repeats_a_group_possessively():
    """Debian 12's Python gets those wrong, and took `<!doctype html>` for XML."""
    sources = {path: path.read_text(encoding="utf-8") for path in ROOT.glob("worker/**/*.py")}
    assert sources and not [path for path, code in sources.items() if re.search(r"\)[*+?]\+", code)]
