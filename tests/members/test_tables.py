"""A compiled table must score as the model that it was compiled from."""

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from made_up import tweets
from streamjury.members.member import Parts
from streamjury.members.static import Static, pool
from streamjury.members.tables import dense, sum_rows
from streamjury.text.keys import MISSING
from streamjury_training.corpus import build_corpus
from streamjury_training.linear.classifiers import fit_svm
from streamjury_training.linear.sparse_svm import fit_sparse_svm
from streamjury_training.members import ngram
from streamjury_training.neural.pooling_network import PoolingNetwork
from streamjury_training.recipe import Recipe

random = np.random.default_rng(0)
runs = st.lists(st.lists(st.tuples(st.integers(MISSING, 4), st.booleans()), max_size=6), max_size=4)
widths = st.integers(1, 70)


def flat(runs):
    rows = np.array([row for run in runs for row, _ in run], np.int32)
    flags = np.array([flag for run in runs for _, flag in run], bool)
    return rows, flags, np.cumsum([0, *map(len, runs)])


@pytest.fixture(scope="module")
def corpus():
    texts, labels = tweets(120)
    texts = [f"{text} not {text} greatzq{row}x" for row, text in enumerate(texts)]
    return build_corpus(Recipe("tweets", lang="en"), texts, labels)


@given(runs, widths, st.booleans())
def test_sum_rows(runs, width, last_squared):
    table = random.normal(size=(5, width)).astype(np.float32)
    rows, doubled, bounds = flat(runs)
    sums = sum_rows(table, rows, 1 + doubled.astype(np.float32), bounds, last_squared)
    powers = [1] * (width - 1) + [1 + last_squared]
    for found, run in zip(sums, runs, strict=True):
        terms = ((1 + twice) * table[row] for row, twice in run if row != MISSING)
        assert np.allclose(found, sum(term**powers for term in terms), atol=1e-5)


@given(runs, widths)
def test_pool(runs, width):
    table = random.integers(0, 256, (10, width), np.uint8)
    for found, run in zip(pool(table, *flat(runs)), runs, strict=True):
        rows = [table[row + 5 * negated] for row, negated in run if row != MISSING] or [[0] * width]
        assert np.allclose(found, [*np.max(rows, 0), *np.mean(rows, 0)])


@given(widths)
def test_dense(width):
    shapes = (4, 9), (9, width), width
    inputs, weights, bias = (random.normal(size=shape).astype(np.float32) for shape in shapes)
    assert np.allclose(dense(inputs, weights, bias), inputs @ weights + bias, atol=1e-5)


def test_a_table_may_be_stored_by_column():
    table, (rows, negated, bounds) = (
        random.integers(0, 256, (4, 9)),
        flat([[(1, True), (0, False)]]),
    )
    floats, ones = table.astype(np.float32), np.ones(9, np.float32)
    for compute, own in [
        (lambda it: sum_rows(it, rows, ones, bounds), floats),
        (lambda it: dense(floats[:, :4].copy(), it, ones), floats),
        (lambda it: pool(it, rows, negated, bounds), table.astype(np.uint8)),
    ]:
        assert np.array_equal(compute(np.asfortranarray(own)), compute(own))


@pytest.mark.parametrize(("labels", "parts"), [(2, 1), (5, 1), (5, 4)])
def test_the_svm_is_scikit_learn_s_in_any_number_of_parts(labels, parts, monkeypatch):
    monkeypatch.setattr("streamjury_training.linear.sparse_svm._TOLERANCE", 1e-3)
    draw = np.random.default_rng(1)
    features = sparse.random_array((300, 80), density=0.05, dtype=np.float32, rng=draw).tocsr()
    targets, weights = (
        (features @ draw.normal(size=(80, labels))).argmax(1),
        draw.uniform(1, 2, 300),
    )
    ours = fit_sparse_svm(features.__getitem__, parts, targets, 0.5 * weights, labels)
    theirs = fit_svm(features, targets, weights, labels, 0.5)
    assert np.allclose(ours(features), theirs(features), atol=0.01)


def test_ngram_scores_as_its_svm_with_known_and_unknown_words(corpus, monkeypatch):
    decisions = []

    def watched(features_of, *rest):
        svm = fit_sparse_svm(features_of, *rest)
        decisions.append(svm(features_of(np.arange(120))))
        return svm

    monkeypatch.setattr(ngram, "fit_sparse_svm", watched)
    member = ngram.NgramFitter(corpus).fit(np.arange(120))
    assert (corpus.tokens.rows == MISSING).sum() == 120
    assert np.allclose(member.score(corpus.tokens), decisions[0], atol=2e-3)


def test_static_scores_as_its_network(corpus):
    vectors = random.normal(size=(len(corpus.vocabulary), 8)).astype(np.float32)
    network = PoolingNetwork(vectors, 3, seed=0)
    known = corpus.tokens.keep(corpus.tokens.rows != MISSING)
    rows = known.rows + len(vectors) * known.negated
    texts = np.repeat(np.arange(known.size), np.diff(known.bounds))
    expected = network.logits(tf.constant(vectors), rows, texts, known.size)
    served = Static(Parts(network.compile())).score(corpus.tokens)
    assert np.ptp(expected) > 0.5
    assert np.allclose(served, expected, atol=0.02)
