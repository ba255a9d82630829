"""`dnn`, `rcnn` and `bilstm`: a table with a vector for each term, under an ONNX graph."""

from abc import abstractmethod
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from streamjury.kernels import Array
from streamjury.members.member import Member, Parts
from streamjury.members.onnx_runtime import GRAPH, open_graph
from streamjury.members.tables import sum_rows
from streamjury.members.terms import Terms
from streamjury.text.tokens import Tokens


class Network(Member):
    costly = True

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._terms = Terms.from_parts(parts)
        self._table = parts.arrays["table"].astype(np.float32)
        self._graph = open_graph(parts.files[GRAPH])
        self._labels = self._graph.get_outputs()[0].shape[1]

    def score(self, tokens: Tokens) -> Array:
        # One text to a call: in a batch, its sums would be rounded in another order.
        scores = np.empty((tokens.size, self._labels), np.float32)
        for text, vectors in enumerate(self._vectors(tokens)):
            scores[text] = self._graph.run(["scores"], {"vectors": vectors})[0]
        return scores

    @abstractmethod
    def _vectors(self, tokens: Tokens) -> Iterable[Array]:
        """The graph's input for each text."""


class Dnn(Network):
    """A term's row is already multiplied by the first layer, so that layer is a sum of rows."""

    def _vectors(self, tokens: Tokens) -> Iterable[Array]:
        bags = self._terms.bags(tokens, self.parts.settings["norm"])
        return sum_rows(self._table, *bags)[:, None]


class Recurrent(Network):
    """`rcnn` and `bilstm` differ only in their graphs."""

    def _vectors(self, tokens: Tokens) -> Iterable[Array]:
        terms, weights, bounds = self._terms.sequences(tokens, self.parts.settings["max_terms"])
        return (
            self._table.take(terms[start:end], 0) * weights[start:end, None]
            for start, end in pairwise(bounds.tolist())
        )
