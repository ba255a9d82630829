"""Training on few rows and on many, and going on after a stop."""

import os

import numpy as np
import pytest

from made_up import tweets
from streamjury.bundle.contents import save
from streamjury.model import Model, load
from streamjury_training.cache import checkpoints
from streamjury_training.cache.slots import Slot, VectorStore
from streamjury_training.data.examples import Examples
from streamjury_training.ensemble import stages, tryouts
from streamjury_training.members import ngram
from streamjury_training.members.bayes import BayesFitter
from streamjury_training.neural import pretrained
from streamjury_training.presets import plan_for
from streamjury_training.recipe import Recipe
from streamjury_training.trainer import train

pytestmark = pytest.mark.usefixtures("own_cache")


@pytest.fixture
def fit(tiny_encoder):
    def fit(rows, validation=None, **wishes):
        # A language that has no list of common words keeps the vocabulary small.
        recipe = Recipe("documents", **{"lang": "xx", "encoder": str(tiny_encoder)} | wishes)
        return train("m", recipe, Examples(*rows), validation and Examples(*validation))

    return fit


def accuracy(trained, texts, labels):
    verdicts = Model(trained.contents, "").judge(texts).as_objects()
    return np.mean([verdict.label for verdict in verdicts] == np.array(labels))


def identity(trained, folder):
    save(trained.contents, folder)
    return load(folder).id


@pytest.mark.parametrize("sizes", [(1, 1), (2, 2), (1, 40), (40, 2, 1)])
def test_labels_with_one_or_two_rows(fit, sizes):
    texts, labels = [], []
    for label, size in zip(["P", "N", "NEU"], sizes, strict=False):
        texts, labels = texts + tweets(size, size, [label])[0], labels + [label] * size
    trained = fit((texts, labels), lang="en")
    assert np.allclose(trained.probabilities.sum(1), 1)
    assert accuracy(trained, texts, labels) > 0.9


def test_hundreds_of_labels(fit):
    def rows(count, seed):
        texts, labels = tweets(count, seed)[0], [f"topic{row % 200}" for row in range(count)]
        return [f"{text} {label}x" for text, label in zip(texts, labels, strict=True)], labels

    assert accuracy(fit(rows(800, 0)), *rows(200, 1)) > 0.95


def test_a_large_corpus_is_fitted_once_and_in_parts(fit, monkeypatch):
    monkeypatch.setattr(tryouts, "MOST_CROSS_VALIDATED", 200)
    monkeypatch.setattr(stages, "_SAMPLED", 100)
    monkeypatch.setattr(ngram, "_TERMS_AT_ONCE", 1000)
    fitted, whole = [], ngram.NgramFitter.fit
    monkeypatch.setattr(
        ngram.NgramFitter, "fit", lambda own, rows: fitted.append(rows) or whole(own, rows)
    )
    trained = fit(tweets(800), tweets(9, seed=2))
    *on_the_sample, last = fitted
    assert max(map(len, on_the_sample)) < 100
    assert sorted([*last, *trained.rows]) == list(range(800))
    assert accuracy(trained, *tweets(90, seed=1)) > 0.95


def test_the_frozen_encoder_is_judged_on_every_row(fit):
    trained = fit(tweets(90), members=("ngram", "encoder"))
    assert trained.rows.tolist() == list(range(90))
    assert np.mean(trained.heldout.scores["encoder"].argmax(1) == trained.heldout.targets) > 0.7


def test_held_out_verdicts_on_random_labels_are_no_better_than_chance(fit):
    labels = np.random.default_rng(0).choice(list("abcd"), 600).tolist()
    trained = fit((tweets(600)[0], labels))
    assert np.mean(trained.probabilities.argmax(1) == trained.heldout.targets) < 0.31


def test_documents_train_with_no_encoder(fit, monkeypatch, capsys):
    monkeypatch.setitem(pretrained.ENGLISH, "documents", "not a name")
    trained = fit(tweets(60), lang="en", encoder=None)
    assert "Training centroid on CBOW vectors" in capsys.readouterr().err
    assert accuracy(trained, *tweets(60, seed=1)) > 0.95


@pytest.mark.parametrize("stop_at", [3, 6])
def test_a_stopped_run_goes_on_to_the_same_model(fit, monkeypatch, tmp_path, stop_at):
    options = {"members": ("ngram", "centroid", "bayes")}
    whole = identity(fit(tweets(60), **options), tmp_path / "whole")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(checkpoints, "_SECONDS_WORTH_KEEPING", 0)
    fits, unbroken = [], BayesFitter.fit

    def stopping(fitter, rows):
        fits.append(rows)
        if len(fits) == stop_at:
            raise KeyboardInterrupt
        return unbroken(fitter, rows)

    monkeypatch.setattr(BayesFitter, "fit", stopping)
    with pytest.raises(KeyboardInterrupt):
        fit(tweets(60), **options)
    assert identity(fit(tweets(60), **options), tmp_path / "resumed") == whole
    assert len(fits) == 5 + 1 + 1  # the folds, all rows, and the fit that was stopped
    assert not list(tmp_path.rglob("checkpoint-*"))


def test_the_cache_drops_what_is_a_month_old(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    old, other, recent, new = Slot("a", "1"), Slot("b", "1"), Slot("a", "2"), Slot("a", "3")
    for slot in (old, other):
        slot.save({"x": np.ones(1)})
    for file in tmp_path.rglob("*.safetensors"):
        os.utime(file, (0, 0))
    for slot in (recent, new):
        slot.save({"x": np.ones(1)})
    assert [bool(slot.load()) for slot in (old, other, recent, new)] == [False, True, True, True]
    assert (tmp_path / "streamjury").stat().st_mode & 0o777 == 0o700


def test_each_text_is_encoded_once():
    encoded = []

    def encode(text):
        encoded.append(text[0])
        return text * 2.0

    for numbers in ([1, 2, 1], [3, 2]):
        texts = np.array(numbers)[:, None]
        assert np.array_equal(VectorStore("t", "a").vectors(texts, encode, "Encoding"), texts * 2)
    assert sorted(encoded) == [1, 2, 3]


def test_skip_grams_are_left_out_of_large_data_unless_they_are_asked_for():
    assert "graph-skipgram" in plan_for(Recipe("tweets"), 50_000).first
    assert "graph-skipgram" not in plan_for(Recipe("tweets"), 1_000_000).first
    assert "graph-skipgram" in plan_for(Recipe("tweets", "paper"), 1_000_000).first
