"""The text of a structured document: each value after the name of its field."""

from streamjury.text.marks import FIELD

LONGEST_NAME = 100


def mark(name: str) -> str:
    # FIELD is white space to `split`, so a name cannot hold one.
    word = "_".join(name[:LONGEST_NAME].split())
    return FIELD + word if word else ""


def value(text: str) -> str:
    return unmarked(text.strip())


def unmarked(text: str) -> str:
    """A document's own text, which must not pass for the name of a field."""
    return text.replace(FIELD, " ")


def outline(pieces: list[str]) -> str:
    """Marks and values in order. Empty where there are only names, which say nothing of a topic."""
    for piece in pieces:
        if piece and piece[0] != FIELD:
            return " ".join(filter(None, pieces)) + " "
    return ""
