"""Fitting `ngram`: a linear SVM, compiled into tables of words, pairs and character n-grams."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from streamjury.kernels import Array
from streamjury.members.member import Parts
from streamjury.members.ngram import Ngram, spell
from streamjury.text.features import gram_keys, pair_keys, term_weights, word_weights
from streamjury.text.keys import MISSING, build_index, find_all, pack
from streamjury_training.corpus import Corpus
from streamjury_training.linear.matrices import as_matrix, inverse_frequency, texts_with
from streamjury_training.linear.sparse_svm import fit_sparse_svm
from streamjury_training.members.fitter import Fitter

MOST_FEATURES = 250_000
_TERMS_AT_ONCE = 2_500_000  # with their character n-grams, about 250 MB


class Settings(NamedTuple):
    pairs: float  # the weight of a pair beside a word's
    spelling: float  # the length of a word's vector of character n-grams
    lead: float  # the favour of the first words, where titles are
    cost: float


SETTINGS = {"tweets": Settings(0.6, 8.0, 0.0, 0.2), "documents": Settings(1.0, 4.0, 3.0, 2.0)}
# Among few documents, the same pairs and first words seldom come again, and drown the rest.
_FEW_DOCUMENTS, _FOR_FEW_DOCUMENTS = 1000, Settings(0.3, 2.0, 0.0, 2.0)


class NgramFitter(Fitter):
    def __init__(self, corpus: Corpus) -> None:
        super().__init__(corpus)
        few = corpus.recipe.kind == "documents" and corpus.tokens.size < _FEW_DOCUMENTS
        self._settings = _FOR_FEW_DOCUMENTS if few else SETTINGS[corpus.recipe.kind]
        tokens, weights = corpus.tokens, word_weights(corpus.tokens, self._settings.lead)

        # A term is a word of the vocabulary or, after those, an unknown word of the corpus.
        unknown = np.flatnonzero(tokens.rows == MISSING)
        terms = tokens.rows.copy()
        terms[unknown] = len(corpus.vocabulary) + np.arange(len(unknown))
        chars, bounds = pack(corpus.vocabulary.words + list(map(tokens.word, unknown.tolist())))
        self._terms = as_matrix(terms, weights, tokens.bounds, len(bounds) - 1)
        self._grams, self._gram_bounds = gram_keys(chars, bounds[:-1], bounds[1:])
        self._gram_keys, columns = np.unique(self._grams, return_inverse=True)
        self._spellings = as_matrix(
            columns, np.ones(len(columns), np.float32), self._gram_bounds, len(self._gram_keys)
        )

        pairs, bounds = pair_keys(tokens.keys, tokens.negated, tokens.bounds)
        self._pair_keys, columns = np.unique(pairs, return_inverse=True)
        self._pairs = as_matrix(columns, term_weights(pairs, bounds), bounds, len(self._pair_keys))

    def fit(self, rows: Array) -> Ngram:
        corpus, settings = self.corpus, self._settings
        known = len(corpus.vocabulary)
        terms, pairs = self._terms[rows], self._pairs[rows]

        term_counts = texts_with(terms)
        word_idf = inverse_frequency(term_counts, len(rows))[:known] * (term_counts[:known] > 0)
        kept_pairs, pair_idf = _commonest(texts_with(pairs), len(rows))
        pair_idf *= settings.pairs
        kept_grams, gram_idf = _commonest(
            np.minimum(term_counts @ self._spellings, len(rows)), len(rows)
        )

        spellings = self._spellings[:, kept_grams] * gram_idf
        gram_lengths = np.sqrt((spellings**2).sum(1))
        spellings *= settings.spelling / np.maximum(gram_lengths, 1e-6)[:, None]
        spellings = spellings.tocsr()
        term_squares = settings.spelling**2 * (gram_lengths > 0)
        term_squares[:known] += word_idf**2
        pairs = pairs[:, kept_pairs] @ sparse.diags_array(pair_idf)
        lengths = np.sqrt(terms**2 @ term_squares + (pairs**2).sum(1))
        scales = 1 / np.maximum(lengths, 1e-6).astype(np.float32)

        def features_of(some: Array) -> sparse.csr_array:
            scale = sparse.diags_array(scales[some])
            own = scale @ terms[some]
            blocks = [(own[:, :known] * word_idf).tocsr(), scale @ pairs[some], own @ spellings]
            return sparse.hstack(blocks, "csr", np.float32)

        parts, costs = 1 + terms.nnz // _TERMS_AT_ONCE, settings.cost * corpus.weights(rows)
        svm = fit_sparse_svm(features_of, parts, corpus.targets[rows], costs, len(corpus.labels))
        weights = np.split(svm.weights, [known, known + len(kept_pairs)])
        words, pair_table, grams = map(_table, weights, [word_idf, pair_idf, gram_idf])
        gram_rows = find_all(build_index(self._gram_keys[kept_grams]), self._grams)
        spelled = spell(grams, gram_rows, self._gram_bounds[: known + 1], settings.spelling)
        words[:, :-1] += spelled[:, :-1]
        words[:, -1] = np.hypot(words[:, -1], spelled[:, -1])
        arrays = {
            "words": words.astype(np.float16),
            "pairs": pair_table.astype(np.float16),
            "grams": grams.astype(np.float16),
            "pair_keys": self._pair_keys[kept_pairs],
            "gram_keys": self._gram_keys[kept_grams],
            "bias": svm.bias,
        }
        return Ngram(Parts(arrays, {"spelling": settings.spelling, "lead": settings.lead}))


def _commonest(counts: Array, texts: int) -> tuple[Array, Array]:
    """The features that two texts or more hold, commonest first, and their IDF."""
    kept = np.argsort(-counts, kind="stable")[: min(MOST_FEATURES, (counts > 1).sum())]
    return kept, inverse_frequency(counts[kept], texts)


def _table(weights: Array, idf: Array) -> Array:
    return np.column_stack([weights * idf[:, None], idf]).astype(np.float32)
