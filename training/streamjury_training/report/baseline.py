"""What a few lines of scikit-learn make of the same data: a linear SVM on TF-IDF of words."""

import warnings

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from streamjury.kernels import Array
from streamjury_training.corpus import Corpus
from streamjury_training.data.examples import Examples
from streamjury_training.evaluation.metrics import score_votes
from streamjury_training.progress import steps
from streamjury_training.report.report import Baseline
from streamjury_training.splits import FOLDS, folds_in_order

_MOST_ROWS, _MOST_CHARACTERS, _MOST_WORDS = 50_000, 30_000_000, 50_000


def across_folds(examples: Examples, corpus: Corpus, rows: Array) -> Baseline | None:
    """`rows` say where the examples are in the corpus, whose folds the members had too."""
    fold_of = folds_in_order(corpus.tokens, corpus.targets, FOLDS, corpus.recipe.seed)[rows]
    return _tried(examples, fold_of, np.unique(fold_of).tolist())


def on_other_rows(training: Examples, test: Examples) -> Baseline | None:
    both = training.followed_by(test)
    return _tried(both, np.arange(len(both.texts)) >= len(training.texts), [1])


def _tried(examples: Examples, fold_of: Array, folds: list[int]) -> Baseline | None:
    """Large data is sampled, and the baseline's name then says so."""
    size, characters = len(fold_of), sum(map(len, examples.texts))
    affordable = min(_MOST_ROWS, size * _MOST_CHARACTERS // characters)
    rows = np.sort(np.random.default_rng(0).permutation(size)[:affordable])
    texts, labels = examples.select(rows.tolist())
    targets, fold_of = np.unique(labels, return_inverse=True)[1], fold_of[rows]
    words = TfidfVectorizer(sublinear_tf=True, token_pattern=r"\w+|\S", max_features=_MOST_WORDS)
    features, votes = words.fit_transform(texts), np.full(len(rows), -1)
    for fold in steps(folds, "Trying a plain baseline"):
        held = fold_of == fold
        if held.any() and len(set(targets[~held])) > 1:
            with warnings.catch_warnings(action="ignore"):
                svm = LinearSVC(random_state=0).fit(features[~held], targets[~held])
            votes[held] = svm.predict(features[held])
    if not (judged := votes >= 0).any():
        return None
    name = "TF-IDF SVM" + f", given only {len(rows):,} of the rows" * (len(rows) < size)
    return Baseline(name, score_votes(targets[judged], votes[judged]))
