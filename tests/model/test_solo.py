"""One text alone takes a kernel of its own, which must agree with the batch's way."""

import gc
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from made_up import tweets
from streamjury.bundle import contents
from streamjury.ensemble.combiners import Stacking
from streamjury.ensemble.doubt import Doubt
from streamjury.ensemble.jury import Jury, Stage
from streamjury.members.member import Parts
from streamjury.model import Model
from streamjury.solo import _judge

TEXTS = [*tweets(200)[0], "", "zzqxv", "café 😍", "not good " * 500]


@pytest.fixture(scope="module")
def stored():
    return contents.load(Path(__file__).with_name("format-1") / "model")[0]


@pytest.fixture(scope="module")
def model(stored):
    """Every member that is a kernel, and every kind of doubt."""
    members = {name: it for name, it in stored.jury.members.items() if it.compiled}
    assert members.keys() == {"ngram", "static", "lexicon", "graph-skipgram", "centroid"}
    weights = np.random.default_rng(0).normal(size=(16, 3)).astype(np.float32) / 4
    stack = Stacking(Parts({"weights": weights[1:], "bias": weights[0]}, {"temperature": 2}))
    jury = Jury(Stage(members, stack))
    [hearing] = Model(replace(stored, jury=jury), "").judge(TEXTS).hearings
    best = hearing.scores["ngram"], hearing.probabilities
    doubt = Doubt(0.5, *(np.quantile(it.max(1), 0.2) for it in best))
    return Model(replace(stored, jury=jury, doubt=doubt), "")


def test_a_text_alone_gets_the_verdict_that_it_gets_in_a_batch(model):
    verdicts = model.classify(TEXTS)
    assert 50 < sum(verdict.uncertain for verdict in verdicts) < 150
    assert list(map(model._solo, TEXTS)) == verdicts


def test_a_text_that_needs_normalising_goes_the_batch_s_way(model):
    assert model.classify(["ｇｏｏｄ ｄａｙ\ud83d"]) == model.classify(["good day"])


def test_so_does_a_model_with_a_cascade(stored):
    model = Model(stored, "")
    assert [model.classify([text])[0] for text in TEXTS[:20]] == model.classify(TEXTS[:20])


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_the_garbage_collector_is_left_as_it_was(model, switch):
    switch()
    model.classify(TEXTS)
    assert gc.isenabled() == (switch is gc.enable)


def test_a_copy_of_a_model_is_no_larger_and_needs_no_new_kernel(model):
    verdicts, kinds = model.classify(["good day"]), list(_judge.signatures)
    copy = pickle.loads(pickle.dumps(model))
    assert "_solo" not in vars(copy)
    assert (copy.classify(["good day"]), _judge.signatures) == (verdicts, kinds)
