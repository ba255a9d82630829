"""Labelled texts, tokenised once for every member."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import py3langid

from streamjury.errors import DataError
from streamjury.kernels import Array
from streamjury.text.tokens import Tokens
from streamjury_training.recipe import Recipe
from streamjury_training.words.vocabulary import Vocabulary, build_vocabulary


@dataclass(frozen=True)
class Corpus:
    recipe: Recipe
    lang: str
    labels: list[str]
    vocabulary: Vocabulary
    tokens: Tokens
    targets: Array  # for each text, the position of its label in `labels`
    unlabelled: Tokens

    def weights(self, rows: Array) -> Array:
        return self.recipe.member_weights(self.targets[rows])

    def labelled(self, rows: Array) -> tuple[Array, Array, int]:
        """What a classifier is given beside the features: targets, weights, and how many labels."""
        return self.targets[rows], self.weights(rows), len(self.labels)


def build_corpus(
    recipe: Recipe, texts: Sequence[str], labels: Sequence[str], unlabelled: Sequence[str] = ()
) -> Corpus:
    names = sorted(set(labels))
    if len(names) < 2:
        raise DataError(f"training needs two labels or more, but the data has only {names}")
    lang = recipe.lang or _detect_language(texts)
    vocabulary = build_vocabulary([*texts, *unlabelled], lang)
    tokeniser = vocabulary.tokeniser()
    positions = {name: position for position, name in enumerate(names)}
    targets = np.array([positions[label] for label in labels])
    return Corpus(recipe, lang, names, vocabulary, tokeniser(texts), targets, tokeniser(unlabelled))


def _detect_language(texts: Sequence[str]) -> str:
    sample = texts[:: 1 + len(texts) // 200]
    return py3langid.classify(" ".join(text[:200] for text in sample).lower())[0]
