"""The rows of a table or of folders. A document goes through the same intake as in the worker."""

from collections.abc import Iterator
from pathlib import Path
from sys import intern
from typing import NamedTuple

from streamjury.errors import DataError
from streamjury.intake.guards import attempt
from streamjury.intake.json_values import whole_characters
from streamjury.intake.plain_text import decode, plain_text
from streamjury.intake.readings import Content, Kind, RawMessage, Reader, Reading, Refusal
from streamjury.intake.tables import Columns, Rows, read_table
from streamjury.intake.tables.columns import choose
from streamjury.intake.tables.folders import entries, files_in, read_document
from streamjury.intake.tables.rows import as_text, in_batches
from streamjury.intake.tables.safe_csv import unguarded
from streamjury_training.progress import say

_SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation", "dev"}
_EMPTY = Refusal("empty", "")


class Row(NamedTuple):
    text: str | Refusal
    label: str
    origin: str
    number: int


def in_table(kind: Kind, reader: Reader, path: Path, columns: Columns) -> Iterator[Row]:
    text = label = None
    for rows in read_table(path, columns):
        if text is None or label is None:
            text = choose(path, rows.names, "text", columns.text)
            label = choose(path, rows.names, "label", columns.label)
            if text == label:
                raise DataError(f"{path}: the column {text!r} cannot be both text and label")
            if (text.lower(), label.lower()) != ("text", "label"):
                say(f"{path}: the texts are in the column {text!r}, and the labels in {label!r}")
        origin = f"{path}, {rows.unit}"
        texts = seen_as(kind, reader, list(map(unguarded, rows.texts(text))))
        labels = _labels(origin, rows, label)
        yield from map(Row, texts, labels, [origin] * len(texts), rows.numbers)


def _labels(origin: str, rows: Rows, name: str) -> list[str]:
    labels = list(rows.column(name))
    for at, label in enumerate(labels):
        if isinstance(label, dict) or (isinstance(label, list) and len(label) > 1):
            raise DataError(
                f"{origin} {rows.numbers[at]} has the labels {label!r:.80}; give each row one label"
            )
        if isinstance(label, list):
            labels[at] = label[0] if label else None
    return [intern(unguarded(as_text(label).strip())) for label in labels]


def in_folders(kind: Kind, reader: Reader, path: Path) -> Iterator[Row]:
    """Each folder's name is the label of the files in it."""
    folders = [entry for entry in entries(path) if entry.is_dir()]
    if not folders or {folder.name.lower() for folder in folders} <= _SPLITS:
        found = f"the folders {[folder.name for folder in folders]}" if folders else "no folders"
        raise DataError(f"{path} has {found}; give a file, or a folder with one for each label")
    labels = {file: "" for file in entries(path) if file.is_file()}
    labels |= {file: folder.name for folder in folders for file in files_in(folder)}
    for files, contents in in_batches(((file, read_document(file)) for file in labels), len):
        for file, text in zip(files, texts_in(kind, reader, contents), strict=True):
            yield Row(text, whole_characters(labels[file].strip()), str(file), 0)


def texts_in(kind: Kind, reader: Reader, files: list[bytes]) -> list[str | Refusal]:
    if kind == "tweets":
        return [attempt(_tweet_in, content) for content in files]
    return list(map(_text_of, reader.read(list(map(RawMessage, files)))))


def _tweet_in(content: bytes) -> str:
    if text := plain_text(decode(content)).strip():
        return text
    raise Refusal("empty", "")


def seen_as(kind: Kind, reader: Reader, texts: list[str]) -> list[str | Refusal]:
    """Each text as members will see it."""
    if kind == "tweets":
        return [text if text and not text.isspace() else _EMPTY for text in texts]
    return list(map(_text_of, reader.read_texts(texts)))


def _text_of(reading: Reading) -> str | Refusal:
    if isinstance(reading, Content):
        return reading.text
    return reading if isinstance(reading, Refusal) else _EMPTY
