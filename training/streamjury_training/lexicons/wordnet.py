"""Lexicons of WordNet 3.0's synsets: each word's senses, their scores, and the graph."""

import re
from collections import defaultdict
from typing import Any, TypeAlias

from streamjury_training.lexicons import catalogue
from streamjury_training.lexicons.catalogue import Shelf
from streamjury_training.lexicons.files import cells, read_elements, read_entries
from streamjury_training.lexicons.word_lists import SIGNS, polarity
from streamjury_training.words.spelling import plain

# A synset is written as its offset and part of speech: 01123148-a.
Senses: TypeAlias = dict[str, dict[str, float]]  # for each lemma, each synset's share
Sense: TypeAlias = tuple[str, str, float]  # a lemma, a synset and its weight

_SYNSET = re.compile(r"(\d{8})-([nvars])\b")
_OFFSET = re.compile(r"\d{4,8}")
_SENTIWORDNET_ENTRY = "a\t01123148\t0.75\t0\tgood#1"


def relations(shelf: Shelf) -> list[tuple[str, str]]:
    """FreeLing's `synset synset`, or UKB's `u:synset v:synset ...`, from every file found."""

    def parse(line: str) -> list[tuple[str, str]]:
        first, *others = _synsets(line)
        # FreeLing lists a synset that has no relation with a dash.
        if not others and not line.endswith("-"):
            raise ValueError("a relation has two ends")
        return [(first, other) for other in others[:1]]

    return [
        edge
        for path in shelf.paths(catalogue.RELATIONS)
        for edges in read_entries(path, parse, "u:01123148-a v:05142180-n")
        for edge in edges
    ]


def sentiwordnet(shelf: Shelf) -> dict[str, float]:
    """Each synset's positive score minus its negative one."""

    def parse(line: str) -> tuple[str, float]:
        part, offset, positive, negative, *_ = cells(line)
        return _synset(offset, part), polarity(positive) - polarity(negative)

    paths = shelf.paths(catalogue.SENTIWORDNET)[:1]
    return dict(entry for path in paths for entry in read_entries(path, parse, _SENTIWORDNET_ENTRY))


def qwordnet(shelf: Shelf) -> dict[str, float]:
    """1 or -1 for each of its synsets."""

    def parse_element(sense: Any) -> tuple[str, float]:
        offset = _OFFSET.findall(" ".join(sense.attrib.values()))[0]
        return _synset(offset, sense.attrib["pos"]), 1 if sense.attrib["polarity"] == "1" else -1

    def parse_line(line: str) -> tuple[str, float]:
        return _synsets(line)[0], SIGNS[line.split()[-1].lower()]

    for path in shelf.paths(catalogue.QWORDNET):
        if ".xml" in path.name.lower():
            example = '<sense offset="01123148" pos="a" polarity="1">'
            return dict(read_elements(path, "sense", parse_element, example))
        return dict(read_entries(path, parse_line, "01123148-a\tpositive"))
    return {}


def senses(shelf: Shelf) -> Senses:
    """From the fullest dictionary that is there. Lemmas of several words are left out."""
    sources = [
        (catalogue.UKB_DICTIONARY, _ukb_senses, "good 01123148-a:190 05142180-n:6"),
        (catalogue.FREELING_SENSES, _freeling_senses, "01123148-a bueno"),
        (catalogue.MCR_SENSES, _mcr_senses, "bueno\t1\tspa-30-01123148-a"),
        (catalogue.OMW_SENSES, _omw_senses, "01123148-a\tlemma\tbueno"),
    ]
    if shelf.lang == "en":
        sources.append((catalogue.SENTIWORDNET, _sentiwordnet_senses, _SENTIWORDNET_ENTRY))
    for lexicon, parse, example in sources:
        for path in shelf.paths(lexicon):
            return _shares([sense for line in read_entries(path, parse, example) for sense in line])
    return {}


def _shares(found: list[Sense]) -> Senses:
    weights: Senses = defaultdict(dict)
    for lemma, synset, weight in found:
        if lemma.isalpha():
            weights[plain(lemma)].setdefault(synset, weight)
    return {
        lemma: {synset: weight / total for synset, weight in own.items()}
        for lemma, own in weights.items()
        for total in [sum(own.values())]
    }


def _ukb_senses(line: str) -> list[Sense]:
    """One is added to each count, as UKB does, so that a sense never seen can still be chosen."""
    lemma, first, *others = line.split()
    return [
        (lemma, _synsets(sense)[0], 1 + abs(float(sense.partition(":")[2] or 0)))
        for sense in (first, *others)
    ]


def _freeling_senses(line: str) -> list[Sense]:
    synset, *lemmas = line.split()
    return [(lemma, _synsets(synset)[0], 1) for lemma in lemmas]


def _mcr_senses(line: str) -> list[Sense]:
    return [(cells(line)[0], _synsets(line)[0], 1)]


def _omw_senses(line: str) -> list[Sense]:
    synset, kind, *values = cells(line)
    return [(values[0], _synsets(synset)[0], 1)] if kind.endswith("lemma") else []


def _sentiwordnet_senses(line: str) -> list[Sense]:
    """Senses are numbered from the commonest, so by Zipf's law the nth weighs 1/n."""
    part, offset, _, _, terms, *_ = cells(line)
    numbered = (term.rpartition("#") for term in terms.split())
    return [(lemma, _synset(offset, part), 1 / max(int(rank), 1)) for lemma, _, rank in numbered]


def _synsets(text: str) -> list[str]:
    return [_synset(offset, part) for offset, part in _SYNSET.findall(text)]


def _synset(offset: str, part: str) -> str:
    """Satellite adjectives are adjectives."""
    return f"{int(offset):08}-{part.replace('s', 'a')}"
