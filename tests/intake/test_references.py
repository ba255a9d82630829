import os

import fsspec
import pytest
from fsspec.implementations.memory import MemoryFileSystem

from intake.files import read
from streamjury.errors import SettingsError
from streamjury.intake import IntakeOptions, Limits, open_reader
from streamjury.intake.readings import Unavailable

BUCKET = "memory://bucket/inbox"


def fetch(reference, *roots, **options):
    """The text, or the reason why there is none."""
    envelope = {"streamjury_envelope": 1, "reference": str(reference)}
    reading = read("documents", envelope, roots=tuple(map(str, roots)), **options)
    return getattr(reading, "reason", None) or reading.text


@pytest.fixture
def root(tmp_path):
    for name, text in [
        ("inbox/a b.txt", "inside"),
        ("inbox2/a.txt", "secret"),
        ("s.txt", "secret"),
    ]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    root = tmp_path / "inbox"
    for link, target in [("near", "a b.txt"), ("far", "../s.txt"), ("up", ".."), ("loop", "loop")]:
        (root / link).symlink_to(target)
    os.mkfifo(root / "pipe")
    return root


@pytest.fixture
def store():
    store = fsspec.filesystem("memory")
    store.pipe({"/bucket/inbox/a.txt": b"inside", "/bucket/inbox2/a.txt": b"secret"})
    yield store
    store.rm("/bucket", recursive=True)


def fail(monkeypatch, error, *methods):
    def failing(*args, **kwargs):
        raise error

    for method in methods:
        monkeypatch.setattr(MemoryFileSystem, method, failing)


def test_references_are_off_until_a_root_is_listed(root, store):
    assert fetch(root / "a b.txt") == fetch(f"{BUCKET}/a.txt") == "forbidden_reference"


def test_a_file_under_a_root(root):
    assert fetch(root / "a b.txt", BUCKET, root) == "inside"
    assert fetch((root / "a b.txt").as_uri(), root.as_uri()) == "inside"
    assert fetch(root / "near", root) == "inside"
    assert fetch(root / "a b.txt", root / "up" / "inbox") == "inside"


@pytest.mark.parametrize(
    "reference",
    ["{}/../s.txt", "{}/far", "{}/up/s.txt", "{}2/a.txt", "file://{}/%2e%2e/s.txt", "a b.txt",
     "simplecache::file://{}/a b.txt", "{}/a\0", "{}/loop", "{}/../absent"],
)  # fmt: skip
def test_a_path_cannot_leave_its_root(root, reference):
    assert fetch(reference.format(root), root) == "forbidden_reference"


@pytest.mark.parametrize("name", ["absent", "*.txt", "pipe", "", "a b.txt/x", "x" * 300, "\ud83d"])
def test_what_is_no_file_is_missing(root, name):
    assert fetch(root / name, root) == "missing_reference"


def test_a_root_that_is_not_mounted_is_retried(tmp_path):
    with pytest.raises(Unavailable, match="mount"):
        fetch(tmp_path / "mount/a.txt", tmp_path / "mount")


def test_size_limit(root, store):
    (root / "big").write_bytes(b"a" * 1001)
    store.pipe("/bucket/inbox/big", b"a" * 1001)
    for place in (root, BUCKET):
        assert fetch(f"{place}/big", place, limits=Limits(document_bytes=1000)) == "too_large"


def test_an_object_under_a_root(store):
    assert fetch(f"{BUCKET}/a.txt", BUCKET + "/") == "inside"
    assert fetch(f"{BUCKET}/b.txt", BUCKET) == "missing_reference"
    assert fetch(f"{BUCKET}/*.txt", BUCKET) == "missing_reference"


@pytest.mark.parametrize(
    "rest",
    ["2/a.txt", "/../inbox2/a.txt", "/%2E%2E/inbox2/a.txt", "//a.txt", "/..\\inbox2\\a.txt",
     "/a.txt::memory://bucket/inbox2/a.txt", "/a.txt?versionId=1", ""],
)  # fmt: skip
def test_a_url_cannot_leave_its_root(store, rest):
    assert fetch(BUCKET + rest, BUCKET) == "forbidden_reference"


def test_a_store_that_is_down_is_retried(store, monkeypatch):
    fail(monkeypatch, ConnectionError("refused"), "cat_file")
    with pytest.raises(Unavailable, match="refused"):
        fetch(f"{BUCKET}/a.txt", BUCKET)


def test_one_shut_object_is_refused_but_a_shut_store_is_retried(store, monkeypatch):
    fail(monkeypatch, PermissionError("denied"), "cat_file")
    assert fetch(f"{BUCKET}/a.txt", BUCKET) == "forbidden_reference"
    fail(monkeypatch, PermissionError("denied"), "ls")
    with pytest.raises(Unavailable, match="denied"):
        fetch(f"{BUCKET}/a.txt", BUCKET)


@pytest.mark.parametrize(
    "root", ["inbox", "", "memory://", "https://files.invalid/a", "zip::memory://a", "oci://a"]
)
def test_a_wrong_root_is_found_at_the_start(root):
    with pytest.raises(SettingsError, match="root"):
        open_reader("documents", IntakeOptions(roots=(root,)))
