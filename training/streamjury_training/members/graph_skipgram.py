"""Fitting `graph-skipgram`: two learned lexicons, and an SVM on what they say of unseen texts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from streamjury.kernels import Array
from streamjury.members.graph_skipgram import GraphSkipgram, pair_terms
from streamjury.members.member import Parts
from streamjury.text.keys import MISSING, keys_of
from streamjury_training.corpus import Corpus
from streamjury_training.lexicons.learned import graph_scores, skipgram_scores
from streamjury_training.linear.classifiers import fit_svm
from streamjury_training.linear.matrices import as_matrix, texts_with
from streamjury_training.members.fitter import Fitter
from streamjury_training.splits import folds
from streamjury_training.words.emoticons import emoticon_levels
from streamjury_training.words.lemmas import lemmas

_FOLDS = 5
_COST = 0.1
_BYTES_OF_BIGRAMS, _BYTES_OF_SKIPGRAMS = 300_000, 700_000


class Terms(NamedTuple):
    """A row for each text. A column for each single word, then one for each pair."""

    matrix: sparse.csr_array
    pair_keys: Array
    bytes_of_pairs: int

    @property
    def singles(self) -> int:
        return self.matrix.shape[1] - len(self.pair_keys)


class GraphSkipgramFitter(Fitter):
    def __init__(self, corpus: Corpus) -> None:
        super().__init__(corpus)
        tokens, size = corpus.tokens, len(corpus.vocabulary)
        self._lemma_keys = keys_of(lemmas(corpus))
        self._lemma_of = np.unique(self._lemma_keys, return_inverse=True)[1]
        lemma_rows = np.where(tokens.rows == MISSING, MISSING, self._lemma_of[tokens.rows])
        words, lemmatised = (
            as_matrix(rows, np.ones(len(rows), np.float32), tokens.bounds, size)
            for rows in (tokens.rows, lemma_rows)
        )
        bigrams, skipgrams = pair_terms(tokens, self._lemma_keys)
        self._nodes = _terms(lemmatised, *bigrams, _BYTES_OF_BIGRAMS)
        self._skipgrams = _terms(words, *skipgrams, _BYTES_OF_SKIPGRAMS)

        levels = emoticon_levels(corpus.vocabulary)
        self._emoticons = np.column_stack([levels > 0, levels < 0]).astype(np.float32)
        self._emoticon_counts = words @ self._emoticons
        unlabelled = np.zeros(tokens.size, int)
        self._fold_of = folds(tokens, unlabelled, _FOLDS, corpus.recipe.seed + 1)

    def fit(self, rows: Array) -> GraphSkipgram:
        corpus, labels = self.corpus, len(self.corpus.labels)
        # Scores of the very texts that a lexicon was built from would be trusted far too much.
        features = np.empty((len(rows), 3 * labels + 2))
        for fold in np.unique(self._fold_of[rows]):
            inside = self._fold_of[rows] == fold
            features[inside] = self._features(rows[inside], *self._lexicons(rows[~inside]))

        mean, spread = features.mean(0), features.std(0)
        spread[spread < 1e-6] = np.inf
        scaled = (features - mean) / spread
        svm = fit_svm(scaled, *corpus.labelled(rows), _COST)
        weights = svm.weights / spread[:, None]
        return self._compile(rows, weights, svm.bias - mean @ weights)

    def _lexicons(self, rows: Array) -> tuple[Array, Array]:
        """A node's row has its scores, then a 1 that counts it for the label it leans to."""
        targets, labels = self.corpus.targets[rows], len(self.corpus.labels)
        nodes = _learn(self._nodes, rows, lambda terms: graph_scores(terms.sign(), targets, labels))
        leanings = (nodes == nodes.max(1, keepdims=True)) & (nodes > 0)
        skipgrams = _learn(self._skipgrams, rows, lambda own: skipgram_scores(own, targets, labels))
        return np.hstack([nodes, leanings]), skipgrams

    def _features(self, rows: Array, nodes: Array, skipgrams: Array) -> Array:
        sums = self._nodes.matrix[rows] @ nodes, self._skipgrams.matrix[rows] @ skipgrams
        return np.hstack([*sums, self._emoticon_counts[rows]])

    def _compile(self, rows: Array, weights: Array, bias: Array) -> GraphSkipgram:
        nodes, skipgrams = self._lexicons(rows)
        of_nodes, of_skipgrams, of_emoticons = np.split(weights, [nodes.shape[1], -2])
        nodes, skipgrams = nodes @ of_nodes, skipgrams @ of_skipgrams
        size = len(self.corpus.vocabulary)
        words = nodes[self._lemma_of] + skipgrams[:size] + self._emoticons @ of_emoticons
        arrays = {
            "words": words.astype(np.float16),
            "lemmas": self._lemma_keys,
            "bias": bias.astype(np.float32),
        }
        for name, terms, pairs in (
            ("bigrams", self._nodes, nodes[size:]),
            ("skipgrams", self._skipgrams, skipgrams[size:]),
        ):
            kept = pairs.any(1)
            arrays[name] = pairs[kept].astype(np.float16)
            arrays[f"{name}_keys"] = terms.pair_keys[kept]
        return GraphSkipgram(Parts(arrays))


def _terms(
    singles: sparse.csr_array, keys: Array, weights: Array, bounds: Array, room: int
) -> Terms:
    """A pair met only once could never be kept, so it gets no column."""
    unique, positions, counts = np.unique(keys, return_inverse=True, return_counts=True)
    columns = np.where(counts > 1, np.cumsum(counts > 1) - 1, MISSING)[positions]
    pairs = as_matrix(columns, weights, bounds, int((counts > 1).sum()))
    matrix = sparse.hstack([singles, pairs], "csr")
    matrix.sum_duplicates()
    return Terms(matrix, unique[counts > 1], room)


def _learn(terms: Terms, rows: Array, score: Callable[[sparse.csr_array], Array]) -> Array:
    """The scores of the words, and of as many of the most telling pairs as there is room for."""
    matrix = terms.matrix[rows]
    counts = texts_with(matrix)
    counted = np.flatnonzero((counts > 1) | (np.arange(len(counts)) < terms.singles))
    found = score(matrix[:, counted])
    scores = np.zeros((len(counts), found.shape[1]))
    scores[counted] = found
    pairs = scores[terms.singles :]
    worth = counts[terms.singles :] * (pairs**2).sum(1)
    room = terms.bytes_of_pairs // (4 + 2 * scores.shape[1])  # a key, and a half float a label
    pairs[np.argsort(-worth, kind="stable")[room:]] = 0
    return scores
