"""Dividing rows so that each part has the same mix of labels, and repeated texts stay together."""

from typing import NamedTuple

import numpy as np

from streamjury.errors import DataError
from streamjury.kernels import Array
from streamjury.text.tokens import Tokens
from streamjury_training.corpus import Corpus
from streamjury_training.data import Examples


def folds(tokens: Tokens, targets: Array, count: int, seed: int) -> Array:
    """The fold of each row. Texts with the same tokens, such as retweets, share one."""
    groups: dict[bytes, int] = {}
    texts = np.split(tokens.keys, tokens.bounds[1:-1])
    group_of = np.array([groups.setdefault(keys.tobytes(), len(groups)) for keys in texts])
    if len(groups) < 2:
        raise DataError("all the rows have the same text; training needs texts that differ")
    group_targets = targets[np.unique(group_of, return_index=True)[1]]
    shuffled = np.random.default_rng(seed).permutation(len(groups))
    dealt = shuffled[np.argsort(group_targets[shuffled], kind="stable")]
    return (np.argsort(dealt) % count)[group_of]


class Holdout(NamedTuple):
    """The texts on which costly members are judged, as they are fitted only once."""

    tokens: Tokens
    targets: Array
    rows: Array | None  # where they are in the corpus, unless they are validation data
    others: Array  # the rows to fit on


def hold_out(corpus: Corpus, validation: Examples | None) -> Holdout:
    """The validation data or, without any, an eighth of the corpus or about 2,500 rows."""
    rows = np.arange(corpus.tokens.size)
    if validation is None:
        count = max(8, len(rows) // 2500)
        held = folds(corpus.tokens, corpus.targets, count, corpus.recipe.seed) == 0
        return Holdout(
            corpus.tokens.select(rows[held]), corpus.targets[held], rows[held], rows[~held]
        )
    if unknown := sorted(set(validation.labels) - set(corpus.labels)):
        raise DataError(f"the validation data has labels that the training data lacks: {unknown}")
    tokens = corpus.vocabulary.tokeniser()(validation.texts)
    return Holdout(tokens, np.searchsorted(corpus.labels, validation.labels), None, rows)
