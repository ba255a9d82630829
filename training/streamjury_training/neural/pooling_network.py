"""The network behind `static`. What it does to a single word is done once, into a table."""

import keras
import numpy as np
import tensorflow as tf

from streamjury.kernels import Array
from streamjury.text.keys import MISSING
from streamjury.text.tokens import Tokens
from streamjury_training.progress import steps

WIDTH = 48
_MEAN_GAIN = 3.0  # a mean is smaller than a maximum, and would learn more slowly
_DROPOUT = 0.1
_RATE, _DECAY = 3e-3, 0.5


class PoolingNetwork:
    """Projects each word's vector, pools a text's projections, and classifies the result."""

    def __init__(self, vectors: Array, labels: int, seed: int) -> None:
        keras.utils.set_random_seed(seed)
        self._vectors = tf.constant(vectors)
        self._random = np.random.default_rng(seed)
        layers = keras.layers
        self._project = keras.Sequential(
            [
                keras.Input((vectors.shape[1],)),
                layers.Dropout(_DROPOUT),
                layers.Dense(192, "relu"),
                layers.Dense(2 * WIDTH),
            ]
        )
        self._head = keras.Sequential(
            [keras.Input((2 * WIDTH,)), layers.Dense(max(32, labels), "relu"), layers.Dense(labels)]
        )

    def logits(
        self,
        vectors: tf.Tensor,
        rows: tf.Tensor,
        texts: tf.Tensor,
        size: int,
        training: bool = False,
    ) -> tf.Tensor:
        """Each token has a row in the table of these vectors, and is in one of `size` texts."""
        each = tf.gather(self._table(vectors, training), rows)
        highest = tf.math.unsorted_segment_max(each, texts, size)
        mean = tf.math.unsorted_segment_mean(each, texts, size)
        return self._head(tf.concat([tf.maximum(highest, 0), _MEAN_GAIN * mean], 1))

    def fit(self, tokens: Tokens, wanted: Array, batches: list[Array]) -> None:
        """A row of `wanted` is a text's share of each label, times how much the text counts."""
        variables = self._project.trainable_variables + self._head.trainable_variables
        rate = keras.optimizers.schedules.CosineDecay(_RATE, len(batches))
        optimiser = keras.optimizers.AdamW(rate, weight_decay=_DECAY)
        optimiser.build(variables)
        vector, matrix = tf.TensorSpec([None], tf.int32), tf.TensorSpec([None, None])

        @tf.function(input_signature=[vector, vector, vector, matrix])
        def learn(words: tf.Tensor, rows: tf.Tensor, texts: tf.Tensor, shares: tf.Tensor) -> None:
            with tf.GradientTape() as tape:
                vectors = tf.gather(self._vectors, words)
                logits = self.logits(vectors, rows, texts, tf.shape(shares)[0], training=True)
                error = -tf.reduce_mean(tf.reduce_sum(shares * tf.nn.log_softmax(logits), 1))
            optimiser.apply(tape.gradient(error, variables), variables)

        for batch in steps(batches, "Training static"):
            some = tokens.select(batch)
            some = some.keep(
                (some.rows != MISSING) & (self._random.random(len(some.rows)) > _DROPOUT)
            )
            words, rows = np.unique(some.rows, return_inverse=True)
            texts = np.repeat(np.arange(len(batch)), np.diff(some.bounds))
            inputs = (words, rows + len(words) * some.negated, texts)
            learn(*(array.astype(np.int32) for array in inputs), wanted[batch])

    def compile(self) -> dict[str, Array]:
        """The arrays of a `Static` member. Each column of its table is scaled to a byte."""
        table = self._table(self._vectors, False).numpy()
        scales = np.maximum(table.max(0), 1e-6) / 255
        hidden, hidden_bias, output, output_bias = self._head.get_weights()
        return {
            "words": (table / scales).round().astype(np.uint8),
            "hidden": hidden * np.concatenate([scales, _MEAN_GAIN * scales])[:, None],
            "hidden_bias": hidden_bias,
            "output": output,
            "output_bias": output_bias,
        }

    def _table(self, vectors: tf.Tensor, training: bool) -> tf.Tensor:
        plain, turn = tf.split(self._project(vectors, training=training), 2, axis=1)
        return tf.nn.relu(tf.concat([plain, plain + turn], 0))
