"""Fitting `centroid`: logistic regression on the mean word vector, folded into each word's row."""

import numpy as np

from streamjury.kernels import Array
from streamjury.members.centroid import Centroid, CentroidTables
from streamjury.members.member import Parts
from streamjury.text.idioms import CONTRACTIONS, NEGATORS
from streamjury_training.corpus import Corpus
from streamjury_training.linear.classifiers import fit_logistic
from streamjury_training.linear.matrices import inverse_frequency, texts_with, word_matrix
from streamjury_training.members.fitter import Fitter, NotAtHand
from streamjury_training.neural.embeddings import embeddings, pieces_of, spelled_words, whitened
from streamjury_training.neural.pretrained import find_encoder
from streamjury_training.progress import say
from streamjury_training.words.stop_words import stop_words
from streamjury_training.words.vectors import word_vectors

_COST = 0.02


class CentroidFitter(Fitter):
    def __init__(self, corpus: Corpus) -> None:
        super().__init__(corpus)
        vectors, weights = _pretrained(corpus) or _own(corpus)
        self._table = np.column_stack([vectors, np.ones(len(vectors), np.float32)])
        self._table *= weights[:, None]
        no_bias = np.zeros(vectors.shape[1], np.float32)
        self._means = CentroidTables(self._table, no_bias).score(corpus.tokens)

    def fit(self, rows: Array) -> Centroid:
        linear = fit_logistic(self._means[rows], *self.corpus.labelled(rows), _COST)
        words = np.column_stack([self._table[:, :-1] @ linear.weights, self._table[:, -1]])
        return Centroid(Parts({"words": words.astype(np.float16), "bias": linear.bias}))


def _own(corpus: Corpus) -> tuple[Array, Array]:
    """CBOW's vectors or a file's, and whether each word counts: stop words do not."""
    left_out = stop_words(corpus)
    vectors = word_vectors(corpus)
    if corpus.recipe.preset != "paper":
        left_out -= {*NEGATORS, *CONTRACTIONS}
    return vectors, vectors.any(1) & ~np.isin(corpus.vocabulary.words, list(left_out))


def _pretrained(corpus: Corpus) -> tuple[Array, Array] | None:
    """For documents, unless other vectors are asked for: the encoder's, and each word's IDF."""
    recipe = corpus.recipe
    if recipe.kind == "tweets" or recipe.preset == "paper" or recipe.vectors or recipe.vectors_file:
        return None
    try:
        pretrained = find_encoder(corpus)
    except NotAtHand as lack:
        say(f"Training centroid on CBOW vectors: {lack}")
        return None
    vectors = embeddings(pieces_of(spelled_words(corpus), pretrained), pretrained)
    is_word = np.array([word.isalpha() for word in corpus.vocabulary.words])
    vectors[is_word] = whitened(vectors[is_word])
    tokens = corpus.tokens.followed_by(corpus.unlabelled)
    counts = texts_with(word_matrix(tokens, len(vectors)))
    return vectors, is_word * inverse_frequency(counts, tokens.size)
