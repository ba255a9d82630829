"""JSON as producers really write it."""

import json
import re
from typing import Any

import orjson

# Tells damaged JSON, which is refused, from prose such as "[VIDEO] wow" or "{sigh}".
_OPENING = re.compile(
    r"""\s*+ (?:
        [\[\s]*+ \{ \s*+ (?: \Z | "[^"]*+ (?: \Z | "\s*+ (?::|\Z) ) | '\w+': | /[/*] )
      | \[ [\[\s]*+ (?: \Z | "[^"]*+" \s*+,\s*+ " | [-\d.]++ , [-\d.,\s\[\]]*+ (?<!\]) \Z )
    )""",
    re.VERBOSE,
)


def parse(data: bytes | str) -> Any:
    """Raises ValueError. orjson is quick; `json` reads a byte order mark and half an emoji."""
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        return parse_exactly(data)


def parse_exactly(data: bytes | str) -> Any:
    """Slower than `parse`, but keeps every digit of an integer that is over 64 bits."""
    return json.loads(data, strict=False)


def opens_like_json(text: str) -> bool:
    return _OPENING.match(text) is not None


def whole_characters(text: str) -> str:
    """Replace each half of an emoji with U+FFFD, so that the text can be written as UTF-8."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
