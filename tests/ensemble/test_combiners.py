import numpy as np
import pytest
from scipy.special import softmax

from streamjury.ensemble.combiners import COMBINERS
from streamjury.ensemble.jury import Jury, Stage, as_scores
from streamjury.errors import SettingsError
from streamjury_training.ensemble.cascade import FIRST, fit_cascade
from streamjury_training.ensemble.combiners import fit_combiner
from streamjury_training.ensemble.heldout import Heldout
from streamjury_training.ensemble.selection import earners
from streamjury_training.evaluation.metrics import calibration_error

SIX = ["N", "N+", "NEU", "NONE", "P", "P+"]


def members(skills, rows=6000, labels=6, seed=0):
    """Members that each see the right label through noise of their own, on a scale of their own."""
    random = np.random.default_rng(seed)
    targets = random.integers(labels, size=rows)
    scores = {
        name: (skill * np.eye(labels)[targets] + random.normal(size=(rows, labels))) * (1 + at)
        for at, (name, skill) in enumerate(skills.items())
    }
    return Heldout({n: s.astype(np.float32) for n, s in scores.items()}, targets, np.ones(rows))


def accuracy(heldout, scores):
    return np.mean(scores.argmax(1) == heldout.targets)


@pytest.mark.parametrize("name", ["stacking", "soft-vote", "vote"])
def test_a_combiner_beats_its_best_member_on_other_rows(name):
    skills = {"a": 1.4, "b": 1.2, "c": 1.0}
    unseen = members(skills, seed=1)
    shares = fit_combiner(name, members(skills), SIX).probabilities(unseen.columns)
    assert accuracy(unseen, shares) > accuracy(unseen, unseen.scores["a"]) + 0.05


@pytest.mark.parametrize("name", COMBINERS)
def test_scores_are_calibrated_probabilities(name):
    skills = {"a": 1.4, "b": 1.2, "c": 1.0}
    unseen = members(skills, seed=1)
    shares = fit_combiner(name, members(skills), SIX).probabilities(unseen.columns)
    assert np.allclose(shares.sum(1), 1)
    assert calibration_error(unseen.targets, shares) < 0.04


@pytest.mark.parametrize(
    ("name", "votes", "expected"),
    [
        ("vote-neu", "P P N", "P"),
        ("vote-neu", "P P+ N", "NEU"),
        ("vote-none", "P P+ N", "NONE"),
        ("vote-none", "N+ NEU N+", "N+"),
        ("vote-ordinal", "NEU P P+", "P"),
        ("vote-ordinal", "P+ N+ N", "N"),
        ("vote-ordinal", "NONE P P+", "P"),
        ("vote-ordinal", "NONE P N", "NEU"),
        ("vote-ordinal", "NONE NONE P+", "NONE"),
    ],
)
def test_votes_and_their_ties(name, votes, expected):
    combiner = fit_combiner(name, members({"a": 2, "b": 1, "c": 1}, rows=600), SIX)
    scores = [9 * np.eye(6, dtype=np.float32)[[SIX.index(vote)]] for vote in votes.split()]
    assert SIX[combiner.probabilities(scores).argmax()] == expected


def test_a_sentiment_vote_refuses_other_labels():
    with pytest.raises(SettingsError, match="spam"):
        fit_combiner("vote-neu", members({"a": 1}, labels=2), ["ham", "spam"])


def test_a_few_right_rows_give_no_certainty():
    heldout = members({"a": 9, "b": 9}, rows=8, labels=2)
    shares = fit_combiner("stacking", heldout, ["x", "y"]).probabilities(heldout.columns)
    assert accuracy(heldout, shares) == 1
    assert shares.max(1).mean() < 0.95


def test_a_member_that_adds_nothing_is_dropped():
    heldout = members({"a": 1.4, "noise": 0, "b": 1.0, "c": 0.5})
    heldout.scores["copy"] = heldout.scores["b"] + heldout.scores["noise"]
    del heldout.scores["noise"]
    dues = dict.fromkeys(heldout.scores, 0.002)
    assert earners(heldout, dues, fewest=2) == ["a", "b", "c"]
    assert earners(heldout, dues | {"c": 0.5}, fewest=2) == ["a", "b"]


class Replay:
    """A member whose `tokens` are the numbers of rows that it has scores for."""

    def __init__(self, scores):
        self.scores, self.asked = scores, []

    def score(self, rows):
        self.asked += list(rows)
        return self.scores[rows]


class Rows(list):
    def select(self, rows):
        return Rows(rows)


def test_the_cascade_hears_only_unsure_rows_and_keeps_most_of_the_gain():
    heldout, labels = members({"cheap": 2.2, "costly": 2.4}, labels=3), SIX[:3]
    cheap, costly = map(Replay, heldout.columns)
    first = Stage({"cheap": cheap}, fit_combiner("stacking", heldout.of(["cheap"]), labels))
    alone = first.probabilities(Rows(range(6000)))
    both = Heldout(
        {FIRST: as_scores(alone), "costly": costly.scores}, heldout.targets, np.ones(6000)
    )
    cascade = fit_cascade({"costly": costly}, both, labels)

    hearing = Jury(first, cascade).hear(Rows(range(6000)))

    assert costly.asked == np.flatnonzero(alone.max(1) < cascade.threshold).tolist()
    assert 0 < len(costly.asked) / 6000 < 0.76
    always = softmax(cascade.combiner.logits(both.columns), axis=1)
    assert accuracy(heldout, hearing.probabilities) > accuracy(heldout, always) - 0.01
    assert accuracy(heldout, hearing.probabilities) > accuracy(heldout, alone) + 0.05
    assert [row for row, own in enumerate(hearing.votes()) if "costly" in own] == costly.asked
