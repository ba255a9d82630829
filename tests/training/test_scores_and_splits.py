import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from streamjury.text.keys import keys_of
from streamjury.text.tokeniser import Tokeniser
from streamjury_training.evaluation.metrics import calibration_error, score_votes
from streamjury_training.splits import folds, folds_in_order

tokenise = Tokeniser(keys_of([]))


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=30))
def test_scores_are_scikit_learn_s(pairs):
    targets, votes = np.array(pairs).T
    macro = precision_recall_fscore_support(targets, votes, average="macro", zero_division=0)
    scores = score_votes(targets, votes)
    assert [scores[name] for name in scores["intervals"]] == pytest.approx(
        [accuracy_score(targets, votes), *macro[:3]], abs=1e-4
    )


def test_the_interval_of_accuracy_is_the_binomial_one():
    votes = (np.arange(10_000) < 2000).astype(int)
    interval = score_votes(np.zeros(10_000, int), votes)["intervals"]["accuracy"]
    assert interval == pytest.approx([0.8 - 0.0078, 0.8 + 0.0078], abs=0.001)


@pytest.mark.parametrize("rows_of_a_label", [1, 2, 3, 20])
def test_each_interval_holds_its_score_however_small_the_labels(rows_of_a_label):
    draw, targets = np.random.default_rng(0), np.repeat(np.arange(300), rows_of_a_label)
    votes = np.where(draw.random(len(targets)) < 0.6, targets, draw.permutation(targets))
    scores = score_votes(targets, votes)
    for name, (low, high) in scores["intervals"].items():
        assert low < scores[name] < high
        assert scores[name] == pytest.approx((low + high) / 2, abs=0.01)


def test_calibration_error_adds_the_gaps_of_its_bands():
    shares = np.array([[0.95, 0.05]] * 2 + [[0.55, 0.45]] * 2)
    assert calibration_error(np.array([0, 1, 0, 0]), shares) == pytest.approx(0.45)


@pytest.mark.parametrize("split", [folds, folds_in_order])
@given(sizes=st.lists(st.integers(1, 30), min_size=2, max_size=6))
def test_folds_share_out_each_label_and_keep_repeats_together(split, sizes):
    targets = np.repeat(np.arange(len(sizes)), sizes)
    texts = [f"text {row}" for row in range(len(targets))]
    fold_of = split(tokenise(texts + [text.title() for text in texts]), np.tile(targets, 2), 5, 0)
    firsts, repeats = np.split(fold_of, 2)
    assert firsts.tolist() == repeats.tolist()
    assert len(set(firsts)) > 1
    for label in range(len(sizes)):
        assert np.ptp(np.bincount(firsts[targets == label], minlength=5)) <= 1


def test_folds_in_order_are_stretches_where_each_has_every_label():
    tokens = tokenise([f"text {row}" for row in range(20)])
    assert (
        folds_in_order(tokens, np.arange(20) % 2, 5, 0).tolist() == np.repeat(range(5), 4).tolist()
    )
