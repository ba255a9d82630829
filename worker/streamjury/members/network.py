"""`dnn`, `rcnn` and `bilstm`: a table with a vector for each term, under an ONNX graph."""

from abc import abstractmethod

import numpy as np

from streamjury.kernels import Array
from streamjury.members.member import Member, Parts
from streamjury.members.onnx_runtime import GRAPH, open_graph
from streamjury.members.tables import sum_rows
from streamjury.members.terms import Runs, Terms
from streamjury.text.tokens import Tokens

# Enough to share each read of the weights, and few enough to be of like length.
TEXTS_AT_ONCE = 12


class Network(Member):
    costly = True

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._terms = Terms.from_parts(parts)
        self._table = parts.arrays["table"].astype(np.float32)
        self._graph = open_graph(parts.files[GRAPH])
        self._labels = self._graph.get_outputs()[0].shape[1]
        self.at_once = TEXTS_AT_ONCE if self._batches_are_exact() else 1

    def score(self, tokens: Tokens) -> Array:
        return self._score(self._runs(tokens), self.at_once)

    def _score(self, runs: Runs, at_once: int) -> Array:
        order = np.argsort(np.diff(runs.bounds))
        scores = np.empty((len(order), self._labels), np.float32)
        for start in range(0, len(order), at_once):
            texts = order[start : start + at_once]
            scores[texts] = self._graph.run(["scores"], self._inputs(*runs.padded(texts)))[0]
        return scores

    def _batches_are_exact(self) -> bool:
        """ONNX Runtime rounds a row alike in batches of any size, but does not promise to."""
        bounds = np.arange(TEXTS_AT_ONCE + 1).cumsum()
        terms = np.arange(bounds[-1], dtype=np.int32) % len(self._table)
        probe = Runs(terms, np.linspace(0.1, 1, len(terms), dtype=np.float32), bounds)
        sizes = range(1, TEXTS_AT_ONCE + 1)
        return len({self._score(probe, size).tobytes() for size in sizes}) == 1

    @abstractmethod
    def _runs(self, tokens: Tokens) -> Runs: ...

    @abstractmethod
    def _inputs(self, terms: Array, weights: Array) -> dict[str, Array]:
        """What the graph takes, from padded runs."""


class Dnn(Network):
    """A term's row is already multiplied by the first layer, so that layer is a sum of rows."""

    def _runs(self, tokens: Tokens) -> Runs:
        return self._terms.bags(tokens, self.parts.settings["norm"])

    def _inputs(self, terms: Array, weights: Array) -> dict[str, Array]:
        bounds = np.arange(len(terms) + 1) * terms.shape[1]
        return {"sums": sum_rows(self._table, terms.ravel(), weights.ravel(), bounds)}


class Recurrent(Network):
    """`rcnn` and `bilstm` differ only in their graphs."""

    def _runs(self, tokens: Tokens) -> Runs:
        return self._terms.sequences(tokens, self.parts.settings["max_terms"])

    def _inputs(self, terms: Array, weights: Array) -> dict[str, Array]:
        vectors, weights = self._table.take(terms.T, 0), weights.T[:, :, None].copy()
        vectors *= weights
        return {
            "vectors": vectors,
            "lengths": np.count_nonzero(weights, (0, 2)).astype(np.int32),
            "padding": np.where(weights > 0, np.float32(0), np.float32(-np.inf)),
        }
