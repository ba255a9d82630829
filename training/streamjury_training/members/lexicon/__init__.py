"""Fitting `lexicon`."""

from streamjury.kernels import Array
from streamjury.members.lexicon import Lexicon
from streamjury_training.corpus import Corpus
from streamjury_training.members.fitter import Fitter
from streamjury_training.members.lexicon.rules import compile_rules
from streamjury_training.members.lexicon.table import fit_table, word_features


class LexiconFitter(Fitter):
    def __init__(self, corpus: Corpus) -> None:
        super().__init__(corpus)
        # The paper's rules learn nothing, so one member serves every fold.
        self._rules = Lexicon(compile_rules(corpus)) if corpus.recipe.preset == "paper" else None
        if not self._rules:
            self._features = word_features(corpus)

    def fit(self, rows: Array) -> Lexicon:
        return self._rules or Lexicon(fit_table(self.corpus, self._features, rows))
