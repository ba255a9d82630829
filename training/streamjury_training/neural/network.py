"""Fitting a network: choose its terms, build it in Keras, train it, and export it."""

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple

import keras

from streamjury.kernels import Array
from streamjury.members.member import Member
from streamjury.members.terms import Terms
from streamjury.text.tokens import Tokens
from streamjury_training.corpus import Corpus
from streamjury_training.members.fitter import Fitter
from streamjury_training.neural.inputs import Inputs
from streamjury_training.neural.learning import Course, Feed, learn
from streamjury_training.recipe import Vectors


class Draft(NamedTuple):
    """A member while it is still in Keras."""

    network: keras.Model
    course: Course
    feed: Callable[[Tokens], Feed]
    export: Callable[[], Member]


class NetworkFitter(Fitter):
    best_vectors: ClassVar[Vectors]

    def __init__(self, corpus: Corpus) -> None:
        super().__init__(corpus)
        self.inputs = Inputs(corpus, self.best_vectors)

    def fit(self, rows: Array) -> Member:
        return self.train(rows).export()

    def train(self, rows: Array) -> Draft:
        draft = self.draft(rows)
        learn(draft.network, draft.feed(self.corpus.tokens), self.corpus, rows, draft.course)
        return draft

    def draft(self, rows: Array) -> Draft:
        """Untrained."""
        keras.utils.set_random_seed(self.corpus.recipe.seed)
        return self._draft(*self.inputs.terms(rows), rows)

    @abstractmethod
    def _draft(self, terms: Terms, vectors: Array, rows: Array) -> Draft: ...
