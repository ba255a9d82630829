"""Fitting `bilstm`: a forward and a backward LSTM, whose states are max-pooled."""

from keras import KerasTensor

from streamjury_training.neural.learning import Course
from streamjury_training.neural.recurrent import RecurrentFitter


class BilstmFitter(RecurrentFitter):
    name = "bilstm"
    best_vectors = "cbow"
    course = Course(epochs=5, rate=0.015)
    units = 64
    nodes = "features = Identity(states)"

    def _features(self, vectors: KerasTensor, states: KerasTensor) -> KerasTensor:
        return states
