"""How `tally` is fitted."""

import numpy as np

from streamjury.members.member import Parts
from streamjury_training.members.fitter import Fitter
from tally_member.serving import Tally, known_words


class TallyFitter(Fitter):
    def fit(self, rows: np.ndarray) -> Tally:
        """Called once for each fold and once for the model, so it learns from `rows` alone."""
        corpus = self.corpus
        texts, words = known_words(corpus.tokens.select(rows))
        counts = np.zeros((len(corpus.vocabulary), len(corpus.labels)))
        np.add.at(counts, (words, corpus.targets[rows][texts]), 1)
        # Two more than were counted, so that a rare word has less say.
        votes = counts / (counts.sum(1, keepdims=True) + 2)
        return Tally(Parts(arrays={"words": votes.astype(np.float32)}))
