"""The scikit-learn estimator."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

import streamjury
from made_up import tweets
from streamjury.errors import DataError, SettingsError
from streamjury_training.estimator import JuryClassifier

pytestmark = pytest.mark.usefixtures("own_cache")
TEXTS, LABELS = tweets(90)
# As strings, these sort in another order.
NUMBERS = np.array([{"P": 10, "N": -1, "NEU": 2}[label] for label in LABELS])


@pytest.fixture(scope="module")
def fitted(own_cache):
    return JuryClassifier(members="ngram", lang="en").fit(TEXTS, NUMBERS)


def test_it_works_in_cross_val_score_and_says_nothing(capfd):
    frame = pd.DataFrame({"text": TEXTS, "label": pd.Categorical(LABELS)}, index=range(90, 0, -1))
    jury = JuryClassifier(members=["ngram"], lang="en")
    scores = cross_val_score(jury, frame["text"], frame["label"], cv=2, scoring="roc_auc_ovr")
    assert scores.min() > 0.95
    assert capfd.readouterr() == ("", "")


def test_it_works_in_a_grid_search():
    grid = {"combiner": ["stacking", "soft-vote"]}
    search = GridSearchCV(
        JuryClassifier(members="ngram", lang="en"), grid, cv=2, error_score="raise"
    )
    search.fit(np.array(TEXTS), NUMBERS > 5)
    assert search.predict(["love it, great", "awful"]).tolist() == [True, False]
    combiner = search.best_estimator_.model_.jury.first.combiner
    assert combiner.parts.settings["name"] == search.best_params_["combiner"]


@pytest.mark.parametrize("shaped", [list, np.array, pd.Series, pd.DataFrame])
def test_columns_follow_the_classes(fitted, shaped):
    texts = shaped(["awful, hate it", "tuesday meeting", "love it, great"])
    assert fitted.classes_.tolist() == fitted.predict(texts).tolist() == [-1, 2, 10]
    assert fitted.predict_proba(texts).sum(1) == pytest.approx(1)


def test_a_saved_or_pickled_jury_answers_the_same(fitted, tmp_path):
    fitted.save(tmp_path / "numbers")
    model, shares = streamjury.load(tmp_path / "numbers"), fitted.predict_proba(TEXTS)
    assert model.id.startswith("numbers@")
    assert [v.scores["10"] for v in model.classify(TEXTS)] == pytest.approx(shares[:, 2], abs=1e-6)
    assert np.array_equal(pickle.loads(pickle.dumps(fitted)).predict_proba(TEXTS), shares)


def test_documents_are_read_as_the_worker_reads_them():
    texts = [f'{{"{name}": "entry {row}"}}' for row in range(15) for name in ("invoice", "recipe")]
    jury = JuryClassifier("documents", members="ngram").fit(texts, ["invoice", "recipe"] * 15)
    verdicts = jury.predict(["<recipe>entry</recipe>", "<invoice>entry</invoice>", ""])
    assert (len(verdicts), *verdicts[:2]) == (3, "recipe", "invoice")
    files = [text.encode("utf-16") for text in texts]
    assert np.array_equal(jury.predict_proba(files), jury.predict_proba(texts))


def test_a_target_out_of_reach_is_a_warning():
    jury = JuryClassifier(members="ngram bayes", lang="en", target_precision=0.99)
    with pytest.warns(UserWarning, match="every verdict is uncertain"):
        jury.fit(TEXTS, LABELS)


def test_mistakes_are_named(fitted):
    with pytest.raises(NotFittedError):
        JuryClassifier().predict(TEXTS)
    with pytest.raises(DataError, match="row 1 of X is nan"):
        fitted.predict(pd.Series(["good", np.nan]))
    for missing in (None, np.nan, pd.NA):
        with pytest.raises(DataError, match="row 1 of y"):
            JuryClassifier().fit(["good", "bad"], pd.Series(["P", missing], dtype=object))
    for wrong in ("one text", [["a", "b"], ["c", "d"]]):
        with pytest.raises(DataError, match="one column"):
            fitted.predict(wrong)
    with pytest.raises(SettingsError, match="preset is 'best'"):
        JuryClassifier(preset="best").fit(TEXTS, LABELS)
    with pytest.raises(ValueError, match="inconsistent numbers"):
        JuryClassifier().fit(TEXTS, LABELS[1:])
