"""Sentiment lexicons learned from labelled texts: a row for each term, a column for each label.

`terms` has a row for each text and a column for each term.
"""

import numpy as np
from scipy import sparse

from streamjury.kernels import Array

DAMPING = 0.85
_STEPS = 12  # these graphs are so dense that a walk forgets its start in a few steps
# A score is drawn towards 0 as if the term had this many more occurrences that said nothing.
_DOUBT = 5


def pagerank(terms: sparse.csr_array) -> Array:
    """On the graph that joins two terms once for each text that holds both. `terms` is 0 or 1.

    The graph is never built: its edges are `terms.T @ terms`, less the diagonal.
    """
    texts_with = terms.T @ np.ones(terms.shape[0])

    def to_neighbours(values: Array) -> Array:
        return terms.T @ (terms @ values) - texts_with * values

    restart = (texts_with > 0) / max(np.count_nonzero(texts_with), 1)
    degrees = np.maximum(to_neighbours(np.ones(len(restart))), 1)
    ranks = restart
    for _ in range(_STEPS):
        ranks = DAMPING * to_neighbours(ranks / degrees)
        ranks += (1 - ranks.sum()) * restart
    return ranks


def graph_scores(terms: sparse.csr_array, targets: Array, labels: int) -> Array:
    """RA-SR: each label's share of a term's PageRank, with one graph for each label."""
    graphs = [terms[targets == label] for label in range(labels)]
    return _shares(np.column_stack([pagerank(graph) * graph.nnz for graph in graphs]))


def skipgram_scores(terms: sparse.csr_array, targets: Array, labels: int) -> Array:
    """Each label's share of a term's occurrences. In `terms`, one with skips counts for less."""
    return _shares(terms.T @ np.eye(labels)[targets])


def _shares(amounts: Array) -> Array:
    """How far each label's share of a term is above its share of all terms."""
    totals = amounts.sum(1, keepdims=True)
    usual = amounts.sum(0) / max(totals.sum(), 1)
    return (amounts - totals * usual) / (totals + _DOUBT)
