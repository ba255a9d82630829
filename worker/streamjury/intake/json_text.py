"""The text of JSON and of JSON Lines."""

import json
import re
from typing import Any

from streamjury.intake.guards import too_deep
from streamjury.intake.outline import Outline

_SPACE = re.compile(r"\s*")


def parse_series(text: str) -> Any:
    """One value, or a list of the objects and arrays that follow each other. Raises ValueError."""
    decoder = json.JSONDecoder(strict=False)
    values, position = [], 0
    while position < len(text):
        value, position = decoder.raw_decode(text, position)
        position = _SPACE.match(text, position).end()  # type: ignore[union-attr]
        values.append(value)
        if not isinstance(value, dict | list) and (len(values) > 1 or position < len(text)):
            raise json.JSONDecodeError("Extra data", text, position)
    return values[0] if len(values) == 1 else values


def json_text(document: Any, depth: int) -> str:
    outline = Outline()
    _write(document, outline, 0, depth)
    return outline.text()


def _write(value: Any, outline: Outline, level: int, depth: int) -> None:
    if type(value) is str:
        outline.value(value)
    elif level >= depth and isinstance(value, dict | list):
        raise too_deep(depth)
    elif type(value) is dict:
        for name, item in value.items():
            outline.name(name)
            _write(item, outline, level + 1, depth)
    elif type(value) is list:
        for item in value:
            _write(item, outline, level + 1, depth)
    elif value is not None:
        # The two parsers agree on an integer over 64 bits only once it is rounded.
        outline.value(str(float(str(value)) if abs(value) >= 2**63 else value).lower())
