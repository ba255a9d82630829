"""The training loop of `dnn`, `rcnn` and `bilstm`."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from streamjury.kernels import Array
from streamjury_training.corpus import Corpus
from streamjury_training.neural.schedule import rates, shuffled_batches
from streamjury_training.progress import say, steps
from streamjury_training.splits import folds

BATCH = 64
_SMOOTHING = 0.05
_WARM_UP = 0.05
_FEWEST_STEPS = 200
_PATIENCE = 1 / 3  # of the epochs
_ROWS_PER_CHECKED, _FEWEST_CHECKED = 20, 10


class Course(NamedTuple):
    epochs: int
    rate: float


class Feed(NamedTuple):
    """How a corpus's texts reach a network."""

    inputs: Callable[[Array], Sequence[Any]]  # of these rows
    lengths: Array  # of every row


def learn(network: keras.Model, feed: Feed, corpus: Corpus, rows: Array, course: Course) -> None:
    """Leaves the network with the weights that did best on rows kept out of its training."""
    random = np.random.default_rng(corpus.recipe.seed)
    weights = np.zeros(corpus.tokens.size, np.float32)
    weights[rows] = corpus.weights(rows)
    trained, checked = _set_aside(corpus, rows)

    def batches(among: Array) -> list[Array]:
        # Length can tell of the label, so batches of one length would each hold few labels.
        lengths = feed.lengths[among] * random.lognormal(0, 0.25, len(among))
        return [among[batch] for batch in shuffled_batches(lengths, BATCH, random)]

    # Small data is gone through several times in each epoch.
    passes = -(-_FEWEST_STEPS // (course.epochs * len(batches(trained))))
    epochs = [
        [batch for _ in range(passes) for batch in batches(trained)] for _ in range(course.epochs)
    ]
    step, check = _compile(network, course.rate, sum(map(len, epochs)))

    def run(function: Callable[..., tf.Tensor], batch: Array) -> float:
        return float(function(list(feed.inputs(batch)), corpus.targets[batch], weights[batch]))

    best_loss, best_epoch, best_weights = np.inf, 0, network.get_weights()
    for number, epoch in enumerate(epochs, 1):
        for batch in steps(epoch, f"{network.name}, epoch {number}"):
            run(step, batch)
        loss = sum(run(check, batch) for batch in batches(checked)) / weights[checked].sum()
        say(f"{network.name}, epoch {number} of at most {len(epochs)}: loss {loss:.3f}")
        if loss < best_loss:
            best_loss, best_epoch, best_weights = loss, number, network.get_weights()
        elif number - best_epoch >= _PATIENCE * len(epochs):
            break
    network.set_weights(best_weights)


def input_specs(network: keras.Model) -> list[tf.TypeSpec]:
    """With these, a function is traced once for batches of every shape."""
    return [
        (tf.SparseTensorSpec if given.sparse else tf.TensorSpec)(given.shape, given.dtype)
        for given in network.inputs
    ]


def _set_aside(corpus: Corpus, rows: Array) -> tuple[Array, Array]:
    """The rows to train on and the rows to check on. Too few to divide serve as both."""
    if len(rows) < _ROWS_PER_CHECKED * _FEWEST_CHECKED:
        return rows, rows
    tokens, seed = corpus.tokens.select(rows), corpus.recipe.seed
    aside = folds(tokens, corpus.targets[rows], _ROWS_PER_CHECKED, seed) == 0
    return rows[~aside], rows[aside]


def _compile(network: keras.Model, rate: float, total_steps: int) -> tuple[Any, Any]:
    """One function that learns from a batch, and one that only sums its loss."""
    optimiser = keras.optimizers.Adam(rates(rate, total_steps, _WARM_UP))
    optimiser.build(network.trainable_variables)
    loss = keras.losses.CategoricalCrossentropy(True, _SMOOTHING, reduction="sum")

    def check(
        inputs: list[tf.Tensor], targets: tf.Tensor, weights: tf.Tensor, training: bool = False
    ) -> tf.Tensor:
        scores = network(inputs, training=training)
        return loss(tf.one_hot(targets, scores.shape[1]), scores, weights)

    def step(inputs: list[tf.Tensor], targets: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            error = check(inputs, targets, weights, training=True) / BATCH
        variables = network.trainable_variables
        optimiser.apply(tape.gradient(error, variables), variables)
        return error

    targets, weights = tf.TensorSpec([None], tf.int64), tf.TensorSpec([None], tf.float32)
    signature = [input_specs(network), targets, weights]
    compiled = tf.function(input_signature=signature, autograph=False)
    return compiled(step), compiled(check)
