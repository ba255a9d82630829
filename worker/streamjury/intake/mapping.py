"""Takes the id, the language and the kept fields out of a JSON message."""

import re
from functools import lru_cache
from itertools import islice
from typing import Any

from streamjury.errors import SettingsError
from streamjury.intake.json_values import parse_exactly, whole_characters
from streamjury.intake.options import Fields
from streamjury.intake.readings import Content, Refusal

# orjson writes 255 levels at most, and the verdict around a kept field takes some.
_KEPT_DEPTH = 200
# BCP 47's codes for "no one language". X's own, such as qme, are in the private range.
_NO_LANGUAGE = re.compile(r"und|zxx|mul|mis|art|q[a-t][a-z]")


def find(value: Any, path: str) -> Any:
    """What is at a dotted path, or None. A key that itself holds dots is found too."""
    if isinstance(value, dict) and path in value:
        return value[path]
    step, _, rest = path.partition(".")
    if isinstance(value, dict):
        found = value.get(step)
    elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
        found = value[int(step)]
    else:
        return None
    return find(found, rest) if rest else found


def describe(text: str, message: Any, fields: Fields, raw: bytes | str) -> Content:
    """`text`, with what `fields` point at in `message`, which was parsed from `raw`."""
    found = [find(message, path) for path in (fields.id, *fields.keep)]
    if _rounded(found):
        message = parse_exactly(raw)
        found = [find(message, path) for path in (fields.id, *fields.keep)]
    kept = {
        path: _writable(value)
        for path, value in zip(fields.keep, found[1:], strict=True)
        if value is not None
    }
    return Content(text, as_id(found[0]), as_language(find(message, fields.lang)), kept or None)


def as_id(value: Any) -> str | None:
    if type(value) is float and value.is_integer():
        value = int(value)
    return (whole_characters(str(value)) or None) if type(value) in (str, int, float) else None


def as_language(value: Any) -> str | None:
    if isinstance(value, list) and value:
        value = value[0]
    return primary_language(value) if isinstance(value, str) else None


@lru_cache(maxsize=512)
def primary_language(tag: str) -> str | None:
    code = re.match(r"[a-z]{2,3}(?![a-z])", tag.strip().lower())
    return code[0] if code and not _NO_LANGUAGE.fullmatch(code[0]) else None


def named_language(tag: str) -> str:
    """The code for a language that a user names, in the form that messages' codes take."""
    if code := primary_language(tag):
        return code
    raise SettingsError(f"{tag!r} is not a language code. Write one such as en, es or pt-BR.")


def no_text(message: dict[str, Any], path: str) -> Refusal:
    if (found := find(message, path)) is not None or path in message:
        kind = {dict: "an object", list: "an array", type(None): "null", bool: "a boolean"}
        problem = f"The field {path!r} is {kind.get(type(found), 'a number')}, not a string"
    else:
        names = ", ".join(repr(name[:40]) for name in islice(message, 20))
        problem = f"There is no field {path!r}. The fields found are: {names or 'none'}"
    return Refusal(
        "no_text", f"{problem}. Set fields.text, or classify's --text-field, to the text's path."
    )


def _rounded(value: Any) -> bool:
    """Whether orjson may have read an integer in `value` as a float."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return any(map(_rounded, value))
    return isinstance(value, float) and abs(value) >= 2**63


def _writable(value: Any, depth: int = 0) -> Any:
    if depth > _KEPT_DEPTH:
        raise Refusal(
            "too_deep", f"A kept field is nested over {_KEPT_DEPTH} deep. Keep a part of it."
        )
    match value:
        case str():
            return whole_characters(value)
        case int() if not -(2**63) <= value < 2**64:
            return str(value)
        case list():
            return [_writable(item, depth + 1) for item in value]
        case dict():
            return {whole_characters(key): _writable(value[key], depth + 1) for key in value}
    return value
