"""Fitting `centroid`: logistic regression on the mean word vector, folded into each word's row."""

import numpy as np

from streamjury.kernels import Array
from streamjury.members.centroid import Centroid, weighted_means
from streamjury.members.member import Parts
from streamjury.text.idioms import CONTRACTIONS, NEGATORS
from streamjury_training.corpus import Corpus
from streamjury_training.linear import fit_logistic
from streamjury_training.members.fitter import Fitter
from streamjury_training.stop_words import stop_words
from streamjury_training.word_vectors import word_vectors

_COST = 0.02


class CentroidFitter(Fitter):
    def __init__(self, corpus: Corpus) -> None:
        super().__init__(corpus)
        left_out = stop_words(corpus)
        vectors = word_vectors(corpus)
        if corpus.recipe.preset != "paper":
            left_out -= {*NEGATORS, *CONTRACTIONS}
        counted = vectors.any(1) & ~np.isin(corpus.vocabulary.words, list(left_out))
        self._table = (
            np.column_stack([vectors, np.ones(len(vectors), np.float32)]) * counted[:, None]
        )
        self._means = weighted_means(self._table, corpus.tokens)

    def fit(self, rows: Array) -> Centroid:
        corpus = self.corpus
        linear = fit_logistic(
            self._means[rows], corpus.targets[rows], corpus.weights(rows), len(corpus.labels), _COST
        )
        words = np.column_stack([self._table[:, :-1] @ linear.weights, self._table[:, -1]])
        return Centroid(Parts({"words": words.astype(np.float16), "bias": linear.bias}))
