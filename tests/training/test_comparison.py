"""Telling a better model from a luckier one."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import streamjury
from commands import run
from made_up import write_rows
from made_up_trials import trial_of
from streamjury.errors import ModelError, SettingsError
from streamjury_training.data.examples import Examples
from streamjury_training.evaluation.comparison import compare, compare_trials, mcnemar

NAMES = ("a", "b")


@given(st.integers(0, 3000), st.integers(1, 3000))
def test_the_p_value_is_the_exact_binomial_one(wins, losses):
    assert mcnemar(wins, losses) == pytest.approx(binomtest(wins, wins + losses).pvalue)


def test_equal_models_are_seldom_told_apart():
    random = np.random.default_rng(0)
    wins = random.binomial(80, 0.5, 2000).tolist()
    assert np.mean([mcnemar(won, 80 - won) < 0.05 for won in wins]) < 0.05


def test_a_small_gain_counts_when_it_is_on_the_same_rows():
    """The two models' own intervals overlap, but the second mends rows and breaks none."""
    targets = np.arange(1000) % 2
    first, second = (trial_of(targets, targets ^ (np.arange(1000) < wrong)) for wrong in (210, 200))
    comparison = compare_trials(NAMES, first, second)
    assert (comparison.better, comparison.only_right) == ("b", (0, 10))
    assert 0 < comparison.intervals["accuracy"][0] < comparison.differences["accuracy"] == 0.01
    assert compare_trials(("b", "a"), second, first).better == "b"


def test_labels_are_matched_by_name():
    first = trial_of([0, 1, 1], [0, 1, 0], labels=["x", "y"])
    second = trial_of([2, 0, 0], [2, 0, 2], labels=["Y", "w", "x"])
    comparison = compare_trials(NAMES, first, second)
    assert set(comparison.differences.values()) == {0}
    assert "not significant" in str(comparison)


def test_a_win_at_the_cost_of_a_rare_label_is_pointed_out():
    targets = (np.arange(1000) < 50).astype(int)
    finds_it, ignores_it = trial_of(targets, np.arange(1000) < 150), trial_of(targets, targets * 0)
    comparison = compare_trials(NAMES, finds_it, ignores_it)
    assert comparison.better == "b"
    assert str(comparison).endswith("favours a.")


def test_evaluate_compares_two_models(tmp_path):
    def evaluate(*models, more=()):
        options = [f"--model={model}" for model in models]
        return run("evaluate", "--data", data, *options, *more).stdout

    texts = [f"{start} {n}" for n in range(20) for start in ("me encanta el", "qué asco de")]
    rows = texts, ["P", "N"] * 20
    data, pair = write_rows(tmp_path / "a.jsonl", *rows), ("sentiment-en", "sentiment-es")
    answer = json.loads(evaluate(*pair, more=["--json"]))
    assert answer["significant"]
    assert answer["better"].startswith("sentiment-es@")
    assert answer["scores"][1] == json.loads(evaluate("sentiment-es", more=["--json"]))
    assert answer["p_value"] == compare(*map(streamjury.load, pair), Examples(*rows)).p_value
    assert f"{answer['better']} is better" in evaluate(*pair)
    with pytest.raises(ModelError, match="of one kind"):
        evaluate("sentiment-en", "topics-gov")
    with pytest.raises(SettingsError, match="two to compare"):
        evaluate(*pair, "sentiment-en")
