"""The inputs of `dnn`, `rcnn` and `bilstm`: which terms there are, and their IDF and vectors."""

import numpy as np
from scipy import sparse

from streamjury.kernels import Array
from streamjury.members.terms import START, Terms
from streamjury.text.features import term_weights
from streamjury.text.keys import MISSING
from streamjury.text.tokens import NUMBER, PUNCTUATION, STYLE
from streamjury_training.corpus import Corpus
from streamjury_training.linear.matrices import inverse_frequency
from streamjury_training.recipe import Vectors
from streamjury_training.words.lemmas import lemmas
from streamjury_training.words.stop_words import stop_words
from streamjury_training.words.vectors import word_vectors

_FEWEST_TEXTS = 2


class Inputs:
    """`best` is what the member is fed where neither the user nor the paper decides."""

    def __init__(self, corpus: Corpus, best: Vectors) -> None:
        recipe = corpus.recipe
        self._corpus = corpus
        self.kind = recipe.vectors or (
            "cbow" if recipe.preset == "paper" or recipe.vectors_file else best
        )
        self._forms = Terms(_normal_forms(corpus), None)
        self._word_vectors = None if self.kind == "tfidf" else word_vectors(corpus)

    def terms(self, rows: Array) -> tuple[Terms, Array]:
        """The terms that these rows use or that have a word vector, and each one's vector.

        On TF-IDF, the vectors have no columns.
        """
        of_row, size = self._forms.of_row, len(self._corpus.vocabulary)
        tokens = self._forms.normalise(self._corpus.tokens.select(rows))
        counts = np.bincount(tokens.rows[term_weights(tokens.rows, tokens.bounds) > 0], None, size)
        vectors = self._form_vectors()
        kept = np.flatnonzero((counts >= _FEWEST_TEXTS) | vectors.any(1))

        term_of_form = np.full(size, MISSING, np.int32)
        term_of_form[kept] = START + 1 + np.arange(len(kept))
        of_row = np.where(of_row == MISSING, MISSING, term_of_form[of_row])
        idf = inverse_frequency(counts, len(rows))
        if len(tokens.rows):
            idf /= idf[tokens.rows].mean()
        return (
            Terms(of_row, None if self.kind == "cbow" else np.insert(idf[kept], START, 1)),
            np.insert(vectors[kept], START, 0, axis=0),
        )

    def _form_vectors(self) -> Array:
        """The mean direction of the words that share a form, weighted by how common each is."""
        of_row, size = self._forms.of_row, len(self._corpus.vocabulary)
        if self._word_vectors is None:
            return np.zeros((size, 0), np.float32)
        rows = np.flatnonzero(of_row != MISSING)
        shares = (1 / (rows + 3)).astype(np.float32)  # Zipf's law
        merge = sparse.csr_array((shares, (of_row[rows], rows)), shape=(size, size))
        return _unit(merge @ _unit(self._word_vectors))


def _normal_forms(corpus: Corpus) -> Array:
    """For each vocabulary row, the commonest row with its lemma, or MISSING if it is left out.

    Outside `paper`, tweets keep every token, as negations and punctuation carry sentiment.
    """
    words = corpus.vocabulary.words
    if corpus.recipe.kind == "tweets" and corpus.recipe.preset != "paper":
        return np.arange(len(words), dtype=np.int32)
    left_out, firsts = stop_words(corpus), dict[str, int]()
    forms = [
        MISSING if word in left_out else firsts.setdefault(lemma, row)
        for row, (word, lemma) in enumerate(zip(words, lemmas(corpus), strict=True))
    ]
    tokens = corpus.tokens
    frame = tokens.rows[np.isin(tokens.kinds, (NUMBER, PUNCTUATION, STYLE))]
    return np.where(np.isin(np.arange(len(words)), frame), MISSING, forms).astype(np.int32)


def _unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
