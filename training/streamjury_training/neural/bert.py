"""BERT's forward pass, over the weights of a Hugging Face checkpoint."""

import re
from collections.abc import Sequence

import keras
import numpy as np
import tensorflow as tf
from safetensors.numpy import load_file

from streamjury.kernels import Array
from streamjury_training.neural.pretrained import WEIGHTS, Pretrained
from streamjury_training.progress import steps

PADDING = -1


class Bert(keras.layers.Layer):
    """Word pieces to the mean of their vectors. Layers below `first_tuned` stay as they are."""

    def __init__(self, pretrained: Pretrained, first_tuned: int | None = None) -> None:
        super().__init__()
        config = pretrained.config
        self.depth, self.heads = config["num_hidden_layers"], config["num_attention_heads"]
        self.width, self.epsilon = config["hidden_size"], config["layer_norm_eps"]
        self.first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        self.first_tuned = self.depth if first_tuned is None else first_tuned
        self.dropout = keras.layers.Dropout(0.1)
        self.named = {}
        for stored, value in load_file(pretrained.folder / WEIGHTS).items():
            if match := re.search(r"(embeddings\..*|encoder\.layer\.(\d+)\..*)", stored):
                name = match[1].replace(".gamma", ".weight").replace(".beta", ".bias")
                tuned = match[2] is not None and int(match[2]) >= self.first_tuned
                value = (value.T if match[2] else value).astype(np.float32)
                self.named[name] = self.add_weight(
                    value.shape, keras.initializers.Constant(value), trainable=tuned
                )
        self.built = True

    def call(self, pieces: tf.Tensor, training: bool = False) -> tf.Tensor:
        """A batch, padded with PADDING."""
        mask = tf.cast(pieces != PADDING, tf.float32)
        hidden = self._encode(tf.maximum(pieces, 0), (mask[:, None, None, :] - 1) * 1e4, training)
        return tf.reduce_sum(hidden * mask[..., None], 1) / tf.reduce_sum(mask, 1, keepdims=True)

    def _encode(self, pieces: tf.Tensor, bias: tf.Tensor, training: bool) -> tf.Tensor:
        positions = tf.range(tf.shape(pieces)[1]) + self.first_position
        hidden = self._norm(
            tf.gather(self.named["embeddings.word_embeddings.weight"], pieces)
            + tf.gather(self.named["embeddings.position_embeddings.weight"], positions)
            + self.named["embeddings.token_type_embeddings.weight"][0],
            "embeddings",
        )
        shape = tf.shape(hidden)
        hidden = tf.reshape(hidden, [-1, self.width])
        for depth in range(self.depth):
            layer, noisy = f"encoder.layer.{depth}", training and depth >= self.first_tuned
            attended = self._attend(hidden, shape, bias, f"{layer}.attention.self")
            hidden = self._add(hidden, attended, f"{layer}.attention.output", noisy)
            inner = tf.nn.gelu(self._dense(hidden, f"{layer}.intermediate.dense"))
            hidden = self._add(hidden, inner, f"{layer}.output", noisy)
        return tf.reshape(hidden, shape)

    def _attend(self, hidden: tf.Tensor, shape: tf.Tensor, bias: tf.Tensor, name: str) -> tf.Tensor:
        size = self.width // self.heads
        query, key, value = (
            tf.transpose(
                tf.reshape(self._dense(hidden, f"{name}.{part}"), [shape[0], -1, self.heads, size]),
                [0, 2, 1, 3],
            )
            for part in ("query", "key", "value")
        )
        scores = tf.matmul(query, key, transpose_b=True) * size**-0.5
        attended = tf.matmul(tf.nn.softmax(scores + bias), value)
        return tf.reshape(tf.transpose(attended, [0, 2, 1, 3]), [-1, self.width])

    def _add(self, hidden: tf.Tensor, update: tf.Tensor, name: str, noisy: bool) -> tf.Tensor:
        update = self.dropout(self._dense(update, f"{name}.dense"), training=noisy)
        return self._norm(hidden + update, name)

    def _dense(self, inputs: tf.Tensor, name: str) -> tf.Tensor:
        product = tf.matmul(inputs, self.named[f"{name}.weight"])
        return tf.nn.bias_add(product, self.named[f"{name}.bias"])

    def _norm(self, inputs: tf.Tensor, name: str) -> tf.Tensor:
        centred = inputs - tf.reduce_mean(inputs, -1, keepdims=True)
        variance = tf.reduce_mean(tf.square(centred), -1, keepdims=True)
        scaled = centred * tf.math.rsqrt(variance + self.epsilon)
        return (
            scaled * self.named[f"{name}.LayerNorm.weight"] + self.named[f"{name}.LayerNorm.bias"]
        )


def padded(texts: Sequence[Array]) -> Array:
    return keras.utils.pad_sequences(texts, padding="post", value=PADDING)


def embed(bert: Bert, texts: Sequence[Array], doing: str) -> Array:
    """A vector for each text of word pieces."""
    forward = tf.function(bert.call, input_signature=[tf.TensorSpec([None, None], tf.int32)])
    vectors = np.empty((len(texts), bert.width), np.float32)
    order = np.argsort([len(text) for text in texts], kind="stable")
    batch_of = np.cumsum([len(texts[row]) for row in order]) // 2048
    for rows in steps(np.split(order, np.flatnonzero(np.diff(batch_of)) + 1), doing):
        vectors[rows] = forward(padded([texts[row] for row in rows]))
    return vectors
