"""A forward and a backward LSTM: in Keras, and as one fused ONNX operator."""

import keras
import numpy as np
import tensorflow as tf

from streamjury.kernels import Array

# Keras's gates are input, forget, cell, output. ONNX's are input, output, forget, cell.
_GATE_ORDER = [0, 3, 1, 2]


class Lstms(keras.Layer):
    """Gives both directions' states at each place.

    Each direction reads a text before its padding, so padding cannot reach a real place.
    That is cheaper than a mask at every step.
    """

    def __init__(self, units: int) -> None:
        super().__init__(name="lstms")
        self._units = units
        self._directions = [keras.layers.LSTM(units, return_sequences=True) for _ in range(2)]

    def build(self, vectors_shape: tuple[int, ...]) -> None:
        for lstm in self._directions:
            lstm.build(vectors_shape)

    def compute_output_shape(self, vectors_shape: tuple[int, ...]) -> tuple[int, ...]:
        return (*vectors_shape[:2], 2 * self._units)

    def call(self, vectors: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
        def flipped(sequences: tf.Tensor) -> tf.Tensor:
            return tf.reverse_sequence(sequences, lengths, seq_axis=1)

        forward, backward = self._directions
        return tf.concat([forward(vectors), flipped(backward(flipped(vectors)))], axis=-1)

    def nodes(self) -> str:
        """In ONNX's text syntax, from `vectors` and `lengths` to `states`. Places come first."""
        return f"""
            both = LSTM<direction = "bidirectional", hidden_size = {self._units}>(
                vectors, W, R, B, lengths
            )
            side_by_side = Transpose<perm = [0, 2, 1, 3]>(both)
            shape = Constant<value_ints = [0, 0, -1]>()
            states = Reshape(side_by_side, shape)
        """

    def arrays(self) -> dict[str, Array]:
        """The weights that `nodes` names."""
        pairs = zip(*(lstm.get_weights() for lstm in self._directions), strict=True)
        kernel, recurrent, bias = (np.stack(list(map(_by_onnx_gates, pair))) for pair in pairs)
        return {"W": kernel, "R": recurrent, "B": np.hstack([bias, np.zeros_like(bias)])}


def _by_onnx_gates(weights: Array) -> Array:
    gates = np.split(weights.T, len(_GATE_ORDER))
    return np.concatenate([gates[gate] for gate in _GATE_ORDER])
