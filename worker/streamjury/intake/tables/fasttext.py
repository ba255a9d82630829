"""fastText's lines, in which a word that starts with `__label__` is a label."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from streamjury.intake.tables.columns import Columns
from streamjury.intake.tables.records import from_records
from streamjury.intake.tables.rows import Rows, in_batches
from streamjury.intake.tables.text_lines import encoding_of, text_lines

_LABEL = re.compile(r"(?<!\S)__label__(\S+)\s*")


def read(path: Path, columns: Columns) -> Iterator[Rows]:
    lines = enumerate(text_lines(path, encoding_of(path)), 1)
    for numbers, batch in in_batches((row for row in lines if not row[1].isspace()), len):
        yield from_records(list(map(_record, batch)), numbers, "line")


def _record(line: str) -> dict[str, Any]:
    pieces = _LABEL.split(line)
    labels = pieces[1::2]
    return {
        "label": labels[0] if len(labels) == 1 else labels,
        "text": "".join(pieces[::2]).strip(),
    }
