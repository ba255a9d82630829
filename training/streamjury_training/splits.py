"""Dividing rows so that each part has the same mix of labels, and repeated texts stay together."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from streamjury.errors import DataError
from streamjury.kernels import Array
from streamjury.text.tokens import Tokens
from streamjury_training.corpus import Corpus
from streamjury_training.data.examples import Examples

FOLDS = 5
_LEAST_OF_A_FAIR_SHARE = 0.5


def folds(tokens: Tokens, targets: Array, count: int, seed: int) -> Array:
    """A fold for each row, drawn at random."""
    group_of, labels = _groups(tokens, targets)
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    dealt = shuffled[np.argsort(labels[shuffled], kind="stable")]
    return (np.argsort(dealt) % count)[group_of]


def folds_in_order(tokens: Tokens, targets: Array, count: int, seed: int) -> Array:
    """A fold for each row: stretches of the data, unless one of them would be short of a label.

    Data is often in order of time or subject. Judged on another stretch, a member that only
    remembers this week's names looks as weak as it will be on next week's stream.
    """
    group_of, labels = _groups(tokens, targets)
    stretches = np.arange(len(labels)) * count // len(labels)
    held = np.zeros((count, labels.max() + 1))
    np.add.at(held, (stretches, labels), 1)
    if (held < _LEAST_OF_A_FAIR_SHARE * held.mean(0)).any():
        return folds(tokens, targets, count, seed)
    return stretches[group_of]


def without_repeats(tokens: Tokens, targets: Array) -> Array:
    """The first row of each text and label. To be right about a copy is no more evidence."""
    pairs = _group_of_each(tokens) * (targets.max() + 1) + targets
    return np.sort(np.unique(pairs, return_index=True)[1])


def _group_of_each(tokens: Tokens) -> Array:
    """Texts with the same tokens, such as retweets, are a group. Groups are numbered in order."""
    groups: dict[bytes, int] = {}
    texts = np.split(tokens.keys, tokens.bounds[1:-1])
    return np.array([groups.setdefault(keys.tobytes(), len(groups)) for keys in texts])


def _groups(tokens: Tokens, targets: Array) -> tuple[Array, Array]:
    """Each row's group, and each group's label."""
    group_of = _group_of_each(tokens)
    if group_of.max() == 0:
        raise DataError("all the rows have the same text; training needs texts that differ")
    return group_of, targets[np.unique(group_of, return_index=True)[1]]


class Holdout(NamedTuple):
    """Texts on which members are judged."""

    tokens: Tokens
    targets: Array
    rows: Array | None  # where they are in the corpus, unless they are validation data
    others: Array  # the rows to fit on


def hold_out(corpus: Corpus) -> Holdout:
    """About 2,500 rows, but at most an eighth of the corpus and at least a twentieth."""
    held = _one_fold(corpus, int(np.clip(corpus.tokens.size // 2500, 8, 20)))
    rows, others = np.flatnonzero(held), np.flatnonzero(~held)
    return Holdout(corpus.tokens.select(rows), corpus.targets[rows], rows, others)


def as_holdout(corpus: Corpus, validation: Examples) -> Holdout:
    if unknown := sorted(set(validation.labels) - set(corpus.labels)):
        raise DataError(f"the validation data has labels that the training data lacks: {unknown}")
    tokens = corpus.vocabulary.tokeniser()(validation.texts)
    targets = np.searchsorted(corpus.labels, validation.labels)
    return Holdout(tokens, targets, None, np.arange(corpus.tokens.size))


def sample_of(corpus: Corpus, size: int) -> Corpus:
    """About this many rows, with the same labels and vocabulary."""
    rows = np.flatnonzero(_one_fold(corpus, -(-corpus.tokens.size // size)))
    return replace(corpus, tokens=corpus.tokens.select(rows), targets=corpus.targets[rows])


def _one_fold(corpus: Corpus, count: int) -> Array:
    return folds(corpus.tokens, corpus.targets, count, corpus.recipe.seed) == 0
