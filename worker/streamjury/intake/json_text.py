"""The text of JSON and of JSON Lines."""

import json
import re
from typing import Any

from streamjury.intake.guards import too_deep
from streamjury.intake.outline import mark, outline, value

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
    pieces: list[str] = []
    _write(document, pieces, depth, depth)
    return outline(pieces)


def _write(node: Any, pieces: list[str], room: int, depth: int) -> None:
    if type(node) is str:
        pieces.append(value(node))
    elif not room and isinstance(node, dict | list):
        raise too_deep(depth)
    elif type(node) is dict:
        for name, item in node.items():
            pieces.append(mark(name))
            _write(item, pieces, room - 1, depth)
    elif type(node) is list:
        for item in node:
            _write(item, pieces, room - 1, depth)
    elif node is not None:
        # The two parsers agree on an integer over 64 bits only once it is rounded.
        pieces.append(str(float(str(node)) if abs(node) >= 2**63 else node).lower())
