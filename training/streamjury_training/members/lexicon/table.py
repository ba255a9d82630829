"""Fitting `lexicon` as a table: weigh the lexicons into one row a word, then fit a head."""

import numpy as np

from streamjury.kernels import Array
from streamjury.members.lexicon.table import pool
from streamjury.members.member import Parts
from streamjury.members.tables import sum_rows
from streamjury.text.idioms import CONTRACTIONS, LAUGH, NEGATORS
from streamjury_training.corpus import Corpus
from streamjury_training.lexicons import word_polarities
from streamjury_training.lexicons.catalogue import Shelf
from streamjury_training.linear.classifiers import fit_logistic
from streamjury_training.members.fitter import NotAtHand
from streamjury_training.words.emoticons import emoticon_levels

_COST = 0.1
_SIGNS = ([LAUGH], ["!", "!!"], NEGATORS + CONTRACTIONS)


def word_features(corpus: Corpus) -> Array:
    """How positive and how negative each lexicon finds each word, and which sign the word is."""
    polarities = word_polarities(corpus)
    if not polarities.shape[1]:
        raise NotAtHand(
            f"there is no sentiment lexicon for the language {corpus.lang!r}, such as iSOL, "
            f"Hu-Liu, VADER, ML-SentiCon or SentiWordNet. {Shelf.of(corpus).advice()}"
        )
    scores = np.column_stack([polarities, emoticon_levels(corpus.vocabulary)])
    signs = [[word in sign for word in corpus.vocabulary.words] for sign in map(set, _SIGNS)]
    return np.column_stack([scores.clip(min=0), scores.clip(max=0), *signs]).astype(np.float32)


def fit_table(corpus: Corpus, features: Array, rows: Array) -> Parts:
    tokens, labelled = corpus.tokens.select(rows), corpus.labelled(rows)

    sums = sum_rows(features, tokens.rows, (~tokens.negated).astype(np.float32), tokens.bounds)
    words = (features @ fit_logistic(sums, *labelled, _COST).weights).astype(np.float16)

    pooled = pool(words.astype(np.float32), tokens.rows, tokens.negated, tokens.bounds)
    return Parts({"words": words, **fit_logistic(pooled, *labelled, _COST)._asdict()})
