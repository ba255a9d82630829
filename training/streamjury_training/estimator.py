"""A jury as a scikit-learn classifier of texts."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from numbers import Number
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from streamjury.bundle import contents
from streamjury.errors import DataError
from streamjury.intake import open_reader
from streamjury.intake.mapping import named_language
from streamjury.intake.readings import Kind
from streamjury.kernels import Array
from streamjury.model import Model
from streamjury_training import trainer
from streamjury_training.data.examples import Examples
from streamjury_training.data.rows import seen_as, texts_in
from streamjury_training.evaluation.precision import NO_FLOOR_WILL_DO
from streamjury_training.progress import console
from streamjury_training.recipe import Preset, Recipe, named_members


class JuryClassifier(ClassifierMixin, BaseEstimator):
    """The parameters are options of `streamjury train`. X is one column of texts or bytes.

    After `fit`, `model_` is the `streamjury.Model`, whose labels are the classes as strings.
    """

    def __init__(
        self,
        kind: Kind = "tweets",
        *,
        preset: Preset = "fast",
        members: Sequence[str] | str | None = None,
        combiner: str | None = None,
        lang: str | None = None,
        balance: bool | None = None,
        lexicons: str | Path | None = None,
        encoder: str | Path | None = None,
        target_precision: float | None = None,
        seed: int = 0,
        verbose: bool = False,
    ) -> None:
        self.kind, self.preset, self.members, self.combiner = kind, preset, members, combiner
        self.lang, self.balance, self.lexicons, self.encoder = lang, balance, lexicons, encoder
        self.target_precision, self.seed, self.verbose = target_precision, seed, verbose

    def fit(self, X: Any, y: Any) -> Self:
        recipe, texts, y = self._recipe(), self._texts(X), column_or_1d(y)
        check_consistent_length(texts, y)
        for row, label in enumerate(y):
            if not isinstance(label, str | Number | np.bool_) or label != label:
                raise DataError(f"row {row} of y is {label!r:.40}, and no label; drop or fill it")
        check_classification_targets(y)
        classes, targets = np.unique(y, return_inverse=True)
        names = list(map(str, classes))
        with _quiet(not self.verbose):
            trained = trainer.train("jury", recipe, Examples(texts, [names[at] for at in targets]))
        self._contents = trained.contents
        self.model_, self.classes_ = Model(self._contents, "unsaved"), classes
        if self.model_.doubt.confidence == NO_FLOOR_WILL_DO:
            problem = f"these rows cannot show a precision of {self.target_precision}"
            warnings.warn(f"{problem}, so every verdict is uncertain", stacklevel=2)
        return self

    def predict_proba(self, X: Any) -> Array:
        check_is_fitted(self)
        columns = [self.model_.labels.index(str(label)) for label in self.classes_]
        return self.model_.judge(self._texts(X)).probabilities[:, columns]

    def predict(self, X: Any) -> Array:
        best = self.predict_proba(X).argmax(1)
        return self.classes_[best]

    def save(self, folder: str | Path) -> None:
        """Write a model folder, as `streamjury train` does."""
        check_is_fitted(self)
        folder = Path(folder).expanduser().resolve()
        contents.save(replace(self._contents, name=folder.name), folder)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _recipe(self) -> Recipe:
        return Recipe(
            self.kind,
            self.preset,
            members=named_members(self.members),
            combiner=self.combiner,
            lang=named_language(self.lang) if self.lang else None,
            balance=self.balance,
            lexicons=Path(self.lexicons) if self.lexicons else None,
            encoder=str(self.encoder) if self.encoder else None,
            seed=int(self.seed),
            target_precision=self.target_precision,
        )

    def _texts(self, X: Any) -> list[str]:
        """As the worker would read them. Every row needs an answer, so a refused one is empty."""
        column = np.asarray(X, dtype=object)
        if not column.ndim or column.size != len(column):
            raise DataError(f"X has the shape {column.shape}; give a list or one column of texts")
        texts = column.ravel().tolist()
        as_files = all(isinstance(text, bytes) for text in texts)
        for row, text in enumerate(texts):
            if not (as_files or isinstance(text, str)):
                raise DataError(f"row {row} of X is {text!r:.40}, and no text; drop or fill it")
        with closing(open_reader(self.kind)) as reader:
            seen = (texts_in if as_files else seen_as)(self.kind, reader, texts)
            return [text if isinstance(text, str) else "" for text in seen]


@contextmanager
def _quiet(quiet: bool) -> Iterator[None]:
    before, console.quiet = console.quiet, quiet
    try:
        yield
    finally:
        console.quiet = before
