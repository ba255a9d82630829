"""The precision that is asked for holds on new texts."""

import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import streamjury
from commands import run
from made_up import FILLERS, TELLING, write_rows
from streamjury.bundle import contents
from streamjury.bundle.folder import locate
from streamjury.errors import SettingsError
from streamjury_training.evaluation.metrics import wilson
from streamjury_training.evaluation.precision import NO_FLOOR_WILL_DO, lowest_floor

pytestmark = pytest.mark.usefixtures("own_cache")


def mixed_tweets(count, seed, faithful=0.75):
    """Each telling word is of the tweet's own label only so often, so some tweets mislead."""
    draw, labels = random.Random(seed), ["P", "N"] * (count // 2)
    texts = []
    for label in labels:
        other = "N" if label == "P" else "P"
        signs = draw.choices([label, other], [faithful, 1 - faithful], k=draw.randint(1, 5))
        words = draw.sample(FILLERS, 3) + [draw.choice(TELLING[sign]) for sign in signs]
        texts.append(" ".join(draw.sample(words, len(words))))
    return texts, labels


@pytest.fixture
def train(tmp_path):
    def train(target, *options, rows=1200, seed=0):
        data = write_rows(tmp_path / "train.jsonl", *mixed_tweets(rows, seed))
        options += ("--members", "ngram", "--no-report", "--target-precision", target)
        return run("train", "tweets", "--data", data, "--out", tmp_path / "model", *options).stderr

    return train


@given(st.integers(1, 500), st.floats(0, 1))
def test_the_interval_is_wilson_s(rows, share):
    right = round(share * rows)
    expected = binomtest(right, rows).proportion_ci(method="wilson")
    assert wilson(right, rows) == pytest.approx(tuple(expected), abs=1e-4)


@pytest.mark.parametrize("rows", [300, 3000])
def test_the_true_precision_is_seldom_under_the_target(rows):
    """Confidence is even from 0.5 to 1, and honest, so 0.8 is the floor that gives 90%."""
    draws, found = np.random.default_rng(0), []
    for _ in range(300):
        confidence = draws.uniform(0.5, 1, rows)
        found.append(lowest_floor(confidence, draws.random(rows) < confidence, 0.9))
    assert np.mean(np.array(found) < 0.8) < 0.05
    assert np.percentile(found, 25) < 0.92


def test_verdicts_of_one_confidence_are_kept_or_dropped_together():
    assert lowest_floor(np.full(200, 0.7), np.arange(200) < 150, 0.9) == NO_FLOOR_WILL_DO


def test_the_target_holds_on_new_texts(train, tmp_path):
    """A single draw of training rows may be unlucky, about one time in twenty."""
    test, precisions = write_rows(tmp_path / "test.jsonl", *mixed_tweets(4000, seed=9)), []
    for seed in range(3):
        promised = int(train(0.9, seed=seed).partition("That leaves ")[2].partition("%")[0]) / 100
        printed = run("evaluate", "--model", tmp_path / "model", "--data", test, "--json").stdout
        scores = json.loads(printed)
        assert scores["accuracy"] < 0.85
        assert 1 - scores["uncertain_share"] == pytest.approx(promised, abs=0.06)
        precisions.append(scores["sure_accuracy"])
    assert 0.9 <= np.mean(precisions) < 0.95
    assert min(precisions) > 0.88

    model = streamjury.load(tmp_path / "model")
    verdicts = model.classify(mixed_tweets(200, seed=2)[0])
    assert all(v.uncertain == (v.confidence < model.doubt.confidence) for v in verdicts)


def test_copies_of_rows_are_no_evidence(tmp_path):
    texts, labels = mixed_tweets(20, seed=0, faithful=1)
    data = write_rows(tmp_path / "copies.jsonl", texts * 30, labels * 30)
    options = ("--members", "ngram", "--no-report", "--target-precision", 0.9)
    said = run("train", "tweets", "--data", data, "--out", tmp_path / "model", *options).stderr
    assert "without 580 repeats" in said
    assert "only 20 rows to judge by" in said
    assert streamjury.load(tmp_path / "model").doubt.confidence == NO_FLOOR_WILL_DO


def test_harder_validation_rows_raise_the_floor(train, tmp_path):
    texts, labels = mixed_tweets(2000, seed=3, faithful=0.68)
    train(0.85, "--val", write_rows(tmp_path / "val.jsonl", texts, labels))
    verdicts = streamjury.load(tmp_path / "model").classify(texts)
    right = [v.label == label for v, label in zip(verdicts, labels, strict=True) if not v.uncertain]
    assert 0.855 < np.mean(right) < 0.9


def test_a_target_out_of_reach_promises_nothing_and_says_so(train, tmp_path):
    said = train(0.999, rows=200)
    assert "marks every verdict uncertain. Train it on more rows, or ask for 0." in said
    assert streamjury.load(tmp_path / "model").classify(["good great love excellent"])[0].uncertain


@pytest.mark.parametrize("target", [90, 1, 0, "nan"])
def test_a_target_that_is_no_share_is_refused(train, target):
    with pytest.raises(SettingsError, match="between 0 and 1"):
        train(target, rows=10)


def test_a_model_without_a_target_is_stored_as_before(tmp_path):
    stored, digest = contents.load(locate("topics-gov"))
    contents.save(stored, tmp_path)
    assert stored.doubt.confidence is None
    assert list(json.loads((tmp_path / "manifest.json").read_text())["doubt"]) == [
        "known_share",
        "likeness",
    ]
    assert contents.load(tmp_path)[1] == digest
