"""Fitting `dnn`: dense ReLU layers on a text's TF-IDF, or on the mean of its word vectors."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import layers
from scipy import sparse

from streamjury.kernels import Array
from streamjury.members.member import Parts
from streamjury.members.network import Dnn
from streamjury.members.onnx_runtime import GRAPH
from streamjury.members.terms import Terms
from streamjury.text.tokens import Tokens
from streamjury_training.linear.matrices import as_matrix
from streamjury_training.neural.graphs import write_graph
from streamjury_training.neural.learning import Course, Feed
from streamjury_training.neural.network import Draft, NetworkFitter
from streamjury_training.neural.reduction import principal_axes

UNITS = 128
_INPUTS = f"float[texts, {UNITS}] sums"
_NODES = """
    shifted = Add(sums, shifted_bias)
    first = Relu(shifted)
    mixed = Gemm(first, second_kernel, second_bias)
    second = Relu(mixed)
    scores = Gemm(second, head_kernel, head_bias)
"""


@dataclass(frozen=True)
class Features:
    """A text's bag of terms, times `projection`, less `mean`. With no projection, the bag alone."""

    terms: Terms
    size: int
    norm: int
    projection: Array | None = None
    mean: Array | None = None

    def of(self, tokens: Tokens) -> Any:
        bags = as_matrix(*self.terms.bags(tokens, self.norm), self.size)
        return bags if self.projection is None else bags @ self.projection - self.mean

    def through(self, axes: Array, tokens: Tokens) -> "Features":
        """Projected further, then centred and brought to unit variance on these texts."""
        projection = axes if self.projection is None else self.projection @ axes
        projected = Features(self.terms, self.size, self.norm).of(tokens) @ projection
        spread = np.sqrt(projected.var(0).mean()) or 1
        mean = projected.mean(0) / spread
        return Features(self.terms, self.size, self.norm, projection / spread, mean)


class DnnFitter(NetworkFitter):
    best_vectors = "tfidf"

    def _draft(self, terms: Terms, vectors: Array, rows: Array) -> Draft:
        tokens, on_tfidf = self.corpus.tokens.select(rows), self.inputs.kind == "tfidf"
        features = Features(terms, len(vectors), norm=2 if on_tfidf else 1)
        if not on_tfidf:
            features = features.through(vectors, tokens)
        if dimensions := self.corpus.recipe.reduce:
            features = features.through(principal_axes(features.of(tokens), dimensions), tokens)

        if features.projection is None:
            course, dropout = Course(epochs=6, rate=0.006), 0.5
            given = keras.Input([features.size], sparse=True)
        else:
            course, dropout = Course(epochs=15, rate=0.004), 0.2
            given = keras.Input([features.projection.shape[1]])
        hidden = given
        for name in ("first", "second"):
            hidden = layers.Dropout(dropout)(layers.Dense(UNITS, "relu", name=name)(hidden))
        scores = layers.Dense(len(self.corpus.labels), name="head")(hidden)
        network = keras.Model([given], scores, name="dnn")
        return Draft(network, course, partial(_feed, features), partial(_export, network, features))


def _feed(features: Features, tokens: Tokens) -> Feed:
    matrix = features.of(tokens)

    def inputs(rows: Array) -> list[Any]:
        if not sparse.issparse(matrix):
            return [matrix[rows]]
        batch = matrix[rows].tocoo()
        return [tf.SparseTensor(np.column_stack(batch.coords), batch.data, batch.shape)]

    return Feed(inputs, np.ones(tokens.size))


def _export(network: keras.Model, features: Features) -> Dnn:
    table, bias = network.get_layer("first").get_weights()
    if features.projection is not None:
        table, bias = features.projection @ table, bias - features.mean @ table
    return Dnn(
        Parts(
            features.terms.arrays() | {"table": table.astype(np.float16)},
            {"norm": features.norm},
            {GRAPH: write_graph(network, _INPUTS, _NODES, {"shifted_bias": bias})},
        )
    )
