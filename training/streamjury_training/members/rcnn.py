"""Fitting `rcnn` (Lai et al. 2015): a convolution over each word and its recurrent contexts."""

from keras import KerasTensor, layers, ops

from streamjury_training.neural.learning import Course
from streamjury_training.neural.recurrent import RecurrentFitter

FILTERS = 128


class RcnnFitter(RecurrentFitter):
    name = "rcnn"
    best_vectors = "cbow"
    course = Course(epochs=5, rate=0.01)
    units = 32
    nodes = """
        joined = Concat<axis = 2>(vectors, states)
        filtered = MatMul(joined, convolution_kernel)
        convolved = Add(filtered, convolution_bias)
        features = Relu(convolved)
    """

    def _features(self, vectors: KerasTensor, states: KerasTensor) -> KerasTensor:
        # The contexts make each place as wide as the text, so the filters span one place.
        convolution = layers.Dense(FILTERS, "relu", name="convolution")
        return convolution(ops.concatenate([vectors, states], axis=-1))
