"""What `rcnn` and `bilstm` share: an embedding, an LSTM in each direction, and max-pooling."""

from abc import abstractmethod
from functools import partial
from typing import ClassVar

import keras
import numpy as np
from keras import KerasTensor, layers, ops

from streamjury.kernels import Array
from streamjury.members.member import Parts
from streamjury.members.network import Recurrent
from streamjury.members.onnx_runtime import GRAPH
from streamjury.members.terms import Terms
from streamjury.text.tokens import Tokens
from streamjury_training.neural.graphs import write_graph
from streamjury_training.neural.learning import Course, Feed
from streamjury_training.neural.lstms import Lstms
from streamjury_training.neural.network import Draft, NetworkFitter
from streamjury_training.neural.reduction import principal_axes

MAX_TERMS = 128
WIDTH = 64
_NOISE, _SPREAD = 0.02, 0.4
_DROPOUT = 0.3
_INPUTS = f"""
    float[places, texts, {WIDTH}] vectors, int32[texts] lengths, float[places, texts, 1] padding
"""
_POOLING = """
    masked = Add(features, padding)
    pooled = ReduceMax<axes = [0], keepdims = 0>(masked)
    scores = Gemm(pooled, head_kernel, head_bias)
"""


class RecurrentFitter(NetworkFitter):
    name: ClassVar[str]
    course: ClassVar[Course]
    units: ClassVar[int]  # in each direction
    nodes: ClassVar[str]  # `_features` in ONNX, from `vectors` and `states` to `features`

    @abstractmethod
    def _features(self, vectors: KerasTensor, states: KerasTensor) -> KerasTensor:
        """What is pooled at each place, from its term's vector and the LSTMs' states."""

    def _draft(self, terms: Terms, vectors: Array, rows: Array) -> Draft:
        network = self._network(_first_embedding(vectors, self.corpus.recipe.seed))
        export = partial(self._export, network, terms)
        return Draft(network, self.course, partial(_feed, terms), export)

    def _network(self, embedding: Array) -> keras.Model:
        terms, weights = keras.Input([None], dtype="int32"), keras.Input([None])
        real = weights > 0
        vectors = layers.Embedding(*embedding.shape, weights=[embedding], name="embedding")(terms)
        vectors = layers.Dropout(_DROPOUT)(vectors * weights[..., None])
        states = Lstms(self.units)(vectors, ops.sum(ops.cast(real, "int32"), axis=1))
        features = self._features(vectors, states)
        pooled = ops.max(features + ops.where(real, 0.0, -1e9)[..., None], axis=1)
        scores = layers.Dense(len(self.corpus.labels), name="head")(
            layers.Dropout(_DROPOUT)(pooled)
        )
        return keras.Model([terms, weights], scores, name=self.name)

    def _export(self, network: keras.Model, terms: Terms) -> Recurrent:
        lstms = network.get_layer("lstms")
        nodes = lstms.nodes() + self.nodes + _POOLING
        graph = write_graph(network, _INPUTS, nodes, lstms.arrays())
        table = network.get_layer("embedding").get_weights()[0].astype(np.float16)
        return Recurrent(
            Parts(terms.arrays() | {"table": table}, {"max_terms": MAX_TERMS}, {GRAPH: graph})
        )


def _first_embedding(vectors: Array, seed: int) -> Array:
    """Faint noise, plus the main components of the terms' word vectors where there are any."""
    embedding = np.random.default_rng(seed).normal(0, _NOISE, (len(vectors), WIDTH))
    known = vectors.any(1)
    if known.sum() > 1:
        reduced = (vectors[known] - vectors[known].mean(0)) @ principal_axes(vectors[known], WIDTH)
        embedding[known, : reduced.shape[1]] += _SPREAD * reduced / (reduced.std() or 1)
    return embedding.astype(np.float32)


def _feed(terms: Terms, tokens: Tokens) -> Feed:
    runs = terms.sequences(tokens, MAX_TERMS)
    return Feed(runs.padded, np.diff(runs.bounds))
