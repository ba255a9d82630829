"""Runs of keys as sparse matrices."""

import numpy as np
from scipy import sparse

from streamjury.kernels import Array
from streamjury.text.features import term_weights
from streamjury.text.keys import MISSING
from streamjury.text.tokens import Tokens


def as_matrix(columns: Array, weights: Array, bounds: Array, width: int) -> sparse.csr_array:
    """A row for each run. MISSING columns and weights of 0 are left out."""
    kept = np.flatnonzero((columns != MISSING) & (weights != 0))
    pointers = kept.searchsorted(bounds).astype(np.int32)
    entries = (weights[kept], columns[kept].astype(np.int32), pointers)
    return sparse.csr_array(entries, shape=(len(bounds) - 1, width))


def word_matrix(tokens: Tokens, words: int) -> sparse.csr_array:
    """A row for each text, with the term weight of each word of the vocabulary."""
    return as_matrix(tokens.rows, term_weights(tokens.keys, tokens.bounds), tokens.bounds, words)


def inverse_frequency(counts: Array, texts: int) -> Array:
    """The IDF of features that `counts` of the texts hold."""
    return (1 + np.log((1 + texts) / (1 + counts))).astype(np.float32)


def texts_with(matrix: sparse.csr_array) -> Array:
    """For each column, how many rows have an entry in it."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1])
