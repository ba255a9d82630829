"""Lexicons of words. Each reader gives words as the tokeniser spells them, or {} with no file."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any, TypeAlias

from streamjury.text.idioms import EMOJI
from streamjury_training.lexicons import catalogue
from streamjury_training.lexicons.catalogue import Lexicon, Shelf
from streamjury_training.lexicons.files import cells, read_elements, read_entries
from streamjury_training.words.spelling import plain

Polarities: TypeAlias = dict[str, float]  # from -1 to 1

SIGNS = {"positive": 1.0, "negative": -1.0, "neutral": 0.0}
_OPINION_LISTS = {
    catalogue.ISOL_POSITIVE: 1,
    catalogue.ISOL_NEGATIVE: -1,
    catalogue.HU_LIU_POSITIVE: 1,
    catalogue.HU_LIU_NEGATIVE: -1,
}
_SEPARATORS = re.compile(r"[,;\t]")


def listed_words(shelf: Shelf, lexicon: Lexicon) -> list[str]:
    """A file with a word on each line."""
    return [
        plain(word)
        for path in shelf.paths(lexicon)[:1]
        for word in read_entries(path, _first_cell, "word", comment=";")
        if word
    ]


def opinion_words(shelf: Shelf) -> Polarities:
    """iSOL in Spanish, Hu and Liu's list in English. A word on both sides counts for 0."""
    return _merged(
        (word, sign)
        for lexicon, sign in _OPINION_LISTS.items()
        for word in set(listed_words(shelf, lexicon))
    )


def vader(shelf: Shelf) -> Polarities:
    def parse(line: str) -> tuple[str, float]:
        word, mean, *_ = cells(line)
        return word, polarity(mean, strongest=4)

    return _read(shelf, catalogue.VADER, parse, "good\t1.9", comment="# ")


def elhpolar(shelf: Shelf) -> Polarities:
    def parse(line: str) -> tuple[str, float]:
        word, sign = " ".join(cells(line)).rsplit(maxsplit=1)
        return word, SIGNS[sign.lower()]

    return _read(shelf, catalogue.ELHPOLAR, parse, "bueno\tpositive")


def senticon(shelf: Shelf) -> Polarities:
    def parse(lemma: Any) -> tuple[str, float]:
        return (lemma.text or "").strip(), polarity(lemma.attrib["pol"])

    return _merged(
        entry
        for path in shelf.paths(catalogue.SENTICON)
        for entry in read_elements(path, "lemma", parse, '<lemma pol="0.7">good</lemma>')
    )


def emoji_ranking(shelf: Shelf) -> Polarities:
    """An emoticon gets the mean of its emoji, so that data without emoji can teach their worth."""

    def parse(line: str) -> tuple[str, float]:
        row = next(csv.reader([line]))
        negative, neutral, positive = map(int, row[4:7])
        # The authors' score: each of the three counts starts at one.
        return chr(int(row[1], 16)), (positive - negative) / (negative + neutral + positive + 3)

    example = "😂,0x1f602,14622,0.8,3614,4163,6845"
    ranked = _read(shelf, catalogue.EMOJI_RANKING, parse, example, comment="Emoji,")
    pictures = {word: score for word, score in ranked.items() if not word.isalnum()}
    return pictures | _merged(
        (emoticon, pictures[one])
        for emoticon in EMOJI
        for one in EMOJI[emoticon]
        if one in pictures
    )


def polarity(number: str, strongest: float = 1) -> float:
    if not abs(value := float(number)) <= strongest:
        raise ValueError(f"{number} is off the scale")
    return value / strongest


def _read(
    shelf: Shelf,
    lexicon: Lexicon,
    parse: Callable[[str], tuple[str, float]],
    example: str,
    comment: str = "#",
) -> Polarities:
    paths = shelf.paths(lexicon)[:1]
    return _merged(entry for path in paths for entry in read_entries(path, parse, example, comment))


def _merged(entries: Iterable[tuple[str, float]]) -> Polarities:
    """The mean for each word, since spellings that differ only in case or accents become one."""
    scores = defaultdict(list)
    for word, score in entries:
        scores[plain(word)].append(score)
    return {word: fmean(own) for word, own in sorted(scores.items())}


def _first_cell(line: str) -> str:
    return _SEPARATORS.split(line)[0].strip('" ')
