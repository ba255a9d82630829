"""Fine-tuning an encoder on a CPU. A run that was cut short goes on from its last checkpoint."""

from collections.abc import Sequence
from time import monotonic

import keras
import numpy as np
import tensorflow as tf

from streamjury.kernels import Array
from streamjury_training.cache.slots import Slot
from streamjury_training.neural.bert import Bert, padded
from streamjury_training.neural.schedule import rates, shuffled_batches
from streamjury_training.progress import steps

BATCH = 32
RATE = 7e-5
_WARM_UP = 0.06
_CHECKPOINT_SECONDS = 300


def fine_tune(
    bert: Bert,
    head: keras.Layer,
    texts: Sequence[Array],
    targets: Array,
    weights: Array,
    seed: int,
    checkpoint: Slot,
) -> None:
    random = np.random.default_rng(seed)
    lengths = np.array([len(text) for text in texts])
    epochs = range(_epochs(len(texts)))
    batches = [batch for _ in epochs for batch in shuffled_batches(lengths, BATCH, random)]
    optimiser = keras.optimizers.Adam(rates(RATE, len(batches), _WARM_UP), global_clipnorm=1.0)
    tuned = bert.trainable_variables + head.trainable_variables
    optimiser.build(tuned)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)

    @tf.function(reduce_retracing=True)
    def learn(pieces: tf.Tensor, wanted: tf.Tensor, counts_for: tf.Tensor) -> None:
        with tf.GradientTape() as tape:
            error = loss(wanted, head(bert.call(pieces, training=True)), counts_for)
        optimiser.apply(tape.gradient(error, tuned), tuned)

    state = tuned + optimiser.variables + bert.dropout.variables
    for position, value in checkpoint.load().items():
        state[int(position)].assign(value)

    def save(variables: list[keras.Variable]) -> None:
        checkpoint.save({str(at): np.array(value.numpy()) for at, value in enumerate(variables)})

    saved = monotonic()
    for batch in steps(batches[int(optimiser.iterations.numpy()) :], "Fine-tuning the encoder"):
        learn(padded([texts[row] for row in batch]), targets[batch], weights[batch])
        if monotonic() - saved > _CHECKPOINT_SECONDS:
            save(state)
            saved = monotonic()
    save([*tuned, optimiser.iterations])


def _epochs(rows: int) -> int:
    """Two passes over 50,000 rows, four over 2,000, and one over a quarter of a million."""
    return int(np.clip(round(2 * (50_000 / rows) ** 0.23), 1, 6))
