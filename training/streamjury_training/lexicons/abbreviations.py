"""Abbreviations and what they stand for."""

from streamjury.errors import DataError
from streamjury_training.lexicons import catalogue
from streamjury_training.lexicons.catalogue import Shelf
from streamjury_training.lexicons.files import cells, read_entries

# The paper is of Spanish, and names no list for English.
_ENGLISH = """
abt about, b4 before, bc because, bday birthday, bff best friend, btw by the way, congrats
congratulations, cuz because, fab fabulous, fav favorite, fave favorite, gr8 great, gud good,
h8 hate, idk i do not know, ily i love you, imo in my opinion, kinda kind of, l8 late, lmao haha,
lmfao haha, lol haha, luv love, np no problem, pls please, plz please, ppl people, rofl haha,
rly really, sry sorry, sux sucks, tbh to be honest, thx thanks, thanx thanks, tmrw tomorrow,
ty thank you, u you, ur your, wknd weekend
"""


def abbreviations(shelf: Shelf) -> list[tuple[str, str]]:
    """In the file's order. One abbreviation may have several expansions."""
    for path in shelf.paths(catalogue.ABBREVIATIONS):
        return read_entries(path, _two_columns, "xq\tporque")
    for path in shelf.paths(catalogue.NORMALESP):
        # Its lines take turns, abbreviation and expansion, with a space after each letter.
        lines = read_entries(path, lambda line: line.replace(" ", "").replace("_", " "), "x q")
        if len(lines) % 2:
            raise DataError(f"{path} has an abbreviation with no expansion; download it again")
        return list(zip(lines[::2], lines[1::2], strict=True))
    return list(map(_two_columns, _ENGLISH.split(","))) if shelf.lang == "en" else []


def _two_columns(line: str) -> tuple[str, str]:
    short, full = cells(line)[:2] if "\t" in line else line.split(maxsplit=1)
    return short, full
