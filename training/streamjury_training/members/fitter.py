"""What fits a member."""

from abc import ABC, abstractmethod

from streamjury.errors import DataError
from streamjury.kernels import Array
from streamjury.members.member import Member
from streamjury_training.corpus import Corpus


class NotAtHand(DataError):
    """A member needs a lexicon or an encoder that is not there. A preset may go on without it."""


class Fitter(ABC):
    """The constructor does the work that all folds share, and must not look at the labels."""

    # Whether a costly member only has a head to fit, so that it too can be cross-validated.
    frozen = False

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus

    @abstractmethod
    def fit(self, rows: Array) -> Member:
        """The member, as it will be served, from the labels of these rows alone.

        It scores every label of the corpus, also one that these rows lack.
        """

    def fit_and_score(self, rows: Array, scored: Array) -> Array:
        """What the member of `rows` makes of the corpus's rows `scored`."""
        return self.fit(rows).score(self.corpus.tokens.select(scored))
