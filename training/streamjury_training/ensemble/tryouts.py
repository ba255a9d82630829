"""Trying members on texts that they did not train on, and fitting those that stay."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, partial

import numpy as np

from streamjury.kernels import Array
from streamjury.members import member_class
from streamjury.members.member import Member
from streamjury_training.cache.checkpoints import Checkpoints
from streamjury_training.corpus import Corpus
from streamjury_training.ensemble.heldout import Heldout
from streamjury_training.members import fitter_class
from streamjury_training.members.fitter import Fitter, NotAtHand
from streamjury_training.progress import say, steps
from streamjury_training.splits import FOLDS, Holdout, folds_in_order, hold_out

MOST_CROSS_VALIDATED = 50_000


class Tryouts:
    """A member that is quick to fit is cross-validated, and then fitted on all rows.

    Any other, and every member of a large corpus, is fitted once, and judged on a holdout.
    """

    def __init__(self, corpus: Corpus, validation: Holdout | None = None) -> None:
        self.corpus, self.checkpoints = corpus, Checkpoints(corpus)
        self.large = corpus.tokens.size > MOST_CROSS_VALIDATED
        self._validation, self._rows = validation, np.arange(corpus.tokens.size)
        self._everything = Holdout(corpus.tokens, corpus.targets, self._rows, self._rows)
        self._fitters: dict[str, Fitter] = {}
        self.member, self._out_of_fold = cache(self._fit), cache(self._cross_validate)

    def prepare(self, names: Sequence[str], exact: bool) -> list[str]:
        """Those that can be trained. It comes before any fit, so that a lack shows at once."""
        for name in names:
            say(f"Preparing {name}")
            try:
                self._fitters[name] = fitter_class(name)(self.corpus)
            except NotAtHand as lack:
                if exact:
                    raise
                say(f"Training without {name}: {lack}")
        return [name for name in names if name in self._fitters]

    def unseen_by(self, names: Iterable[str]) -> Holdout:
        """The most texts on which all these members can be judged."""
        return self._everything if all(map(self._is_cross_validated, names)) else self._holdout

    def heldout(self, names: Iterable[str], on: Holdout) -> Heldout:
        scores = {
            name: self._out_of_fold(name)[on.rows]
            if on.rows is not None and self._is_cross_validated(name)
            else self.member(name).score(on.tokens)
            for name in names
        }
        return Heldout(scores, on.targets, self.corpus.recipe.combiner_weights(on.targets))

    @cached_property
    def _holdout(self) -> Holdout:
        """A large corpus can spare more rows than validation data is likely to have."""
        return self._validation if self._validation and not self.large else hold_out(self.corpus)

    @cached_property
    def _fold_of(self) -> Array:
        corpus = self.corpus
        return folds_in_order(corpus.tokens, corpus.targets, FOLDS, corpus.recipe.seed)

    def _is_cross_validated(self, name: str) -> bool:
        return not self.large and (not member_class(name).costly or self._fitters[name].frozen)

    def _fit(self, name: str) -> Member:
        rows = self.unseen_by([name]).others
        say(f"Fitting {name} on {len(rows):,} rows")
        return self.checkpoints.member(name, rows, self._fitters[name].fit)

    def _cross_validate(self, name: str) -> Array:
        scores = np.empty((len(self._rows), len(self.corpus.labels)), np.float32)
        for fold in steps(np.unique(self._fold_of).tolist(), f"Cross-validating {name}"):
            rows, others = self._rows[self._fold_of == fold], self._rows[self._fold_of != fold]
            try_fold = partial(self._fitters[name].fit_and_score, others, rows)
            scores[rows] = self.checkpoints.scores(name, others, try_fold)
        return scores
