"""Writes the text of a structured document: each value after the name of its field."""

from functools import lru_cache

from streamjury.text.marks import FIELD

LONGEST_NAME = 100


@lru_cache(maxsize=4096)
def _mark(name: str) -> str:
    # FIELD is white space to `split`, so a name cannot hold one.
    word = "_".join(name.split())
    return FIELD + word if word else ""


def unmarked(text: str) -> str:
    """A document's own text, which must not pass for the name of a field."""
    return text.replace(FIELD, " ")


class Outline:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._has_values = False

    def name(self, name: str) -> None:
        self._pieces.append(_mark(name[:LONGEST_NAME]))

    def value(self, text: str) -> None:
        if text := text.strip():
            self._has_values = True
            self._pieces.append(unmarked(text))

    def text(self) -> str:
        """Empty where there are only names, since those say nothing of a topic."""
        return " ".join(self._pieces) + " " if self._has_values else ""
