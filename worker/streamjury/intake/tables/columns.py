"""Which column holds the texts, and which the labels."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from streamjury.errors import DataError

Role: TypeAlias = Literal["text", "label"]

_WORDS: dict[Role, str] = {
    "text": "text tweet review body content message comment sentence document post utterance "
    "feedback description abstract article fulltext "
    "texto tuit mensaje comentario contenido reseña",
    "label": "label sentiment category categories class topic polarity target intent emotion tag "
    "etiqueta sentimiento categoría categoria clase polaridad tema",
}
_SYNONYMS = {
    role: {word + ending for word in words.split() for ending in ("", "s", role)}
    for role, words in _WORDS.items()
}
_WORD = re.compile(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+|\d+")
_SHOWN_NAMES = 30


class Columns(NamedTuple):
    """What the user has named. A column may be given by its number, from 1."""

    text: str | None = None
    label: str | None = None
    sheet: str | None = None

    @property
    def named(self) -> list[str]:
        return [name for name in (self.text, self.label) if name]

    @property
    def numbered(self) -> bool:
        return bool(self.named) and all(map(_is_number, self.named))


def choose(path: Path, names: Sequence[str], role: Role, named: str | None = None) -> str:
    """The column that was named, else the one named for its role, else the only likely one."""
    if named:
        return required(path, names, named)
    found = likely(names, role)
    if len(found) == 1:
        return found[0]
    if len(found) > len(set(found)):
        return required(path, names, max(found, key=found.count))
    problem = f"no {role} column; its columns are {_listed(names)}"
    if found:
        problem = f"{len(found)} columns that may hold the {role}: {_listed(found)}"
    hint = "" if found else ", or give its number if the file has no header"
    raise DataError(f"{path} has {problem}. Name one with --{role}-column{hint}")


def required(path: Path, names: Sequence[str], name: str) -> str:
    found = positions(names, name)
    if not found and _is_number(name) and int(name) <= len(names):
        found = positions(names, names[int(name) - 1])
    if len(found) > 1:
        raise DataError(f"{path} has two columns named {names[found[0]]!r}; rename one")
    if not (found or positions(names, name.partition(".")[0])):
        raise DataError(f"{path} has no column {name!r}; its columns are {_listed(names)}")
    return names[found[0]] if found else name


def likely(names: Sequence[str], role: Role) -> list[str]:
    """Those named `role`, else synonyms, else pairs of words such as `airline_sentiment`."""
    synonyms = _SYNONYMS[role]
    words = {name: _WORD.findall(name[:80]) for name in names}
    return (
        [names[at] for at in positions(names, role)]
        or [name for name in names if _folded(name) in synonyms]
        or [name for name in names if len(words[name]) == 2 and words[name][1].lower() in synonyms]
    )


def positions(names: Sequence[str], name: str) -> list[int]:
    """Where a name is, or failing that, where it is in another case or with other spaces."""
    exact, folded = [at for at, other in enumerate(names) if other == name], _folded(name)
    return exact or [at for at, other in enumerate(names) if _folded(other) == folded]


def likeness(cells: Sequence[str], columns: Columns) -> int:
    """How much a row looks like a header."""
    found = {_folded(cell) for cell in cells if len(cell) < 1000}
    sure = {"text", "label", *map(_folded, [] if columns.numbered else columns.named)}
    return 2 * len(found & sure) + len(found & {"id", *_SYNONYMS["text"], *_SYNONYMS["label"]})


def _folded(name: str) -> str:
    return re.sub(r"[\s_\-:*'\"\ufeff\u200b]+", "", name.casefold())


def _is_number(name: str) -> bool:
    return re.fullmatch("[1-9][0-9]{0,4}", name) is not None


def _listed(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:40]) for name in names[:_SHOWN_NAMES])
    return (shown or "none") + ", ..." * (len(names) > _SHOWN_NAMES)
