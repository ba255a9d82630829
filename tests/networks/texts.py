"""Small made-up corpora."""

import random

from streamjury_training.corpus import build_corpus
from streamjury_training.data import Examples
from streamjury_training.recipe import Recipe

TOPICS = {
    "farm": "wheat barley harvest tractor meadow cattle",
    "law": "judge court verdict appeal lawyer witness",
    "sea": "harbour vessel sailor anchor cargo tide",
}
FILLER = "the report of 1987 , monday and other annual notes from a regional office"


def examples(count, seed=0):
    chance = random.Random(seed)
    labels = [list(TOPICS)[row % len(TOPICS)] for row in range(count)]
    texts = []
    for label in labels:
        words = chance.choices(TOPICS[label].split(), k=chance.randint(2, 5))
        words += chance.choices(FILLER.split(), k=chance.randint(0, 6))
        texts.append(" ".join(chance.sample(words, len(words))))
    return Examples(texts, labels)


def corpus_of(texts, labels, kind="documents", preset="paper", **recipe):
    return build_corpus(Recipe(kind, preset, lang="en", **recipe), texts, labels)
