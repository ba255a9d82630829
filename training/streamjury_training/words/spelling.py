"""Spelling a word from outside, such as a lexicon's, as the tokeniser would."""

from functools import cache

from streamjury.text.characters import CLASS_BITS, character_table
from streamjury.text.texts import normalise


def plain(word: str) -> str:
    """In lower case and without accents."""
    return word.lower() if word.isascii() else normalise([word])[0].translate(_plain_forms())


@cache
def _plain_forms() -> list[int]:
    return (character_table() >> CLASS_BITS).tolist()
