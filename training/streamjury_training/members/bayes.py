"""Fitting `bayes`: complement naive Bayes (Rennie et al. 2003), served as a mean of word rows."""

import numpy as np
from sklearn.preprocessing import normalize

from streamjury.kernels import Array
from streamjury.members.centroid import Centroid
from streamjury.members.member import Parts
from streamjury_training.corpus import Corpus
from streamjury_training.linear.matrices import (
    as_matrix,
    inverse_frequency,
    texts_with,
    word_matrix,
)
from streamjury_training.members.fitter import Fitter

_SMOOTHING = 0.2


class BayesFitter(Fitter):
    def __init__(self, corpus: Corpus) -> None:
        super().__init__(corpus)
        self._terms = word_matrix(corpus.tokens, len(corpus.vocabulary))

    def fit(self, rows: Array) -> Centroid:
        targets, weights, labels = self.corpus.labelled(rows)
        terms = self._terms[rows]
        counts = texts_with(terms)
        idf = inverse_frequency(counts, len(rows)) * (counts > 0)
        shares = as_matrix(targets, weights, np.arange(len(rows) + 1), labels)
        within = (normalize(terms * idf).T @ shares).toarray()
        elsewhere = within.sum(1, keepdims=True) - within + _SMOOTHING
        scores = -np.log(elsewhere / (elsewhere[counts > 0].sum(0) + _SMOOTHING))
        # A mean of many words varies little, and the combiner expects the scale of logits.
        scores = labels * (scores - scores.mean(1, keepdims=True))
        words = np.column_stack([scores * idf[:, None], idf]).astype(np.float16)
        return Centroid(Parts({"words": words, "bias": np.zeros(labels, np.float32)}))
