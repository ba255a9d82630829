"""Choosing each word's sense by personalised PageRank over WordNet, as UKB does."""

import numpy as np

from streamjury.kernels import Array, kernel

DAMPING = 0.85
# A walk visits at most 1 / (TOLERANCE * (1 - DAMPING)) edges, however large the graph.
TOLERANCE = 2e-5


class WordNet:
    """Synset s has the neighbours `edges[edge_bounds[s]:edge_bounds[s + 1]]`.

    Likewise, a lemma has its `senses`, each with its share in `sense_shares`.
    """

    def __init__(self, arrays: dict[str, Array]) -> None:
        self._graph = arrays["edge_bounds"], arrays["edges"]
        self._bounds, self._senses = arrays["sense_bounds"], arrays["senses"]
        self._shares = arrays["sense_shares"]

    def disambiguate(self, lemmas: list[int], tolerance: float = TOLERANCE) -> dict[int, int]:
        """The synset of each lemma that has any. All of them are the context."""
        spans = {
            lemma: range(self._bounds[lemma], self._bounds[lemma + 1])
            for lemma in sorted(set(lemmas))
            if self._bounds[lemma] < self._bounds[lemma + 1]
        }
        places = np.array([place for span in spans.values() for place in span], np.int64)
        shares = self._shares[places] / np.float32(max(len(spans), 1))
        ranks = personalised_pagerank(*self._graph, self._senses[places], shares, tolerance)
        candidates = {lemma: self._senses[span.start : span.stop] for lemma, span in spans.items()}
        return {lemma: int(own[ranks[own].argmax()]) for lemma, own in candidates.items()}


@kernel
def personalised_pagerank(
    bounds: Array, edges: Array, seeds: Array, shares: Array, tolerance: float
) -> Array:
    """Forward push (Andersen, Chung and Lang, 2006), which stays near the seeds.

    A node passes its rank on while it holds more than `tolerance` for each of its edges. No rank
    ends further than that from the exact one.
    """
    size = len(bounds) - 1
    ranks = np.zeros(size, np.float32)
    waiting = np.zeros(size, np.float32)
    queue = np.empty(size + 1, np.int32)  # a ring, which holds no node twice

    def give(node: int, amount: float, tail: int) -> int:
        before, limit = waiting[node], tolerance * (bounds[node + 1] - bounds[node])
        waiting[node] += amount
        ranks[node] += (1 - DAMPING) * amount
        if before <= limit < waiting[node]:
            queue[tail] = node
            return tail + 1 if tail < size else 0
        return tail

    head = tail = 0
    for seed in range(len(seeds)):
        tail = give(seeds[seed], shares[seed], tail)
    while head != tail:
        node, head = queue[head], head + 1 if head < size else 0
        amount = DAMPING * waiting[node] / max(bounds[node + 1] - bounds[node], 1)
        waiting[node] = 0
        for edge in range(bounds[node], bounds[node + 1]):
            tail = give(edges[edge], amount, tail)
    return ranks
