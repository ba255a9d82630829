"""Each kernel against a plain statement of its method."""

from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from streamjury.members.graph_skipgram import skip_grams
from streamjury.members.lexicon.senses import personalised_pagerank
from streamjury.members.lexicon.table import pool
from streamjury_training.lexicons import learned

NODES = 12
nodes = st.integers(0, NODES - 1)


def power_iteration(edges, restart):
    """Rank that reaches a node with no edge is lost."""
    steps, ranks = edges / np.maximum(edges.sum(0), 1), restart
    for _ in range(200):
        ranks = 0.15 * restart + 0.85 * steps @ ranks
    return ranks


def packed(texts, dtype):
    flat = np.array([item for text in texts for item in text], dtype)
    return flat, np.cumsum([0, *map(len, texts)])


@given(
    st.lists(st.tuples(nodes, nodes), max_size=30),
    st.lists(nodes, max_size=5),
    st.sampled_from([1e-2, 1e-4, 1e-6]),
)
def test_forward_push_is_within_its_tolerance_of_power_iteration(pairs, seeds, tolerance):
    edges = np.zeros((NODES, NODES))
    for a, b in pairs:
        edges[a, b] = edges[b, a] = a != b
    graph, seeds = sparse.csr_array(edges), np.array(seeds, np.int32)
    shares = np.full(len(seeds), 1 / max(len(seeds), 1), np.float32)
    ranks = personalised_pagerank(graph.indptr, graph.indices, seeds, shares, tolerance)
    exact = power_iteration(edges, np.bincount(seeds, shares, NODES))
    assert (np.abs(ranks - exact) <= tolerance * edges.sum(0) + 2e-6).all()


def test_pagerank_is_that_of_the_graph_of_shared_texts():
    held = np.random.default_rng(0).random((40, NODES)) < np.linspace(0, 0.6, NODES)
    edges = np.zeros((NODES, NODES))
    for text in held:
        for a, b in permutations(np.flatnonzero(text), 2):
            edges[a, b] += 1
    exact = power_iteration(edges, held.any(0) / held.any(0).sum())
    assert learned.pagerank(sparse.csr_array(held * 1.0)) == pytest.approx(exact, abs=1e-6)


@pytest.mark.parametrize("score", [learned.graph_scores, learned.skipgram_scores])
def test_a_score_grows_with_frequency_and_with_the_share_in_a_label(score):
    often, once, mixed, everywhere, other = np.eye(5)
    texts = [often + mixed, often + mixed, often + once, other + mixed, other, other]
    scores = score(sparse.csr_array(np.array(texts) + everywhere), np.repeat([0, 1], 3), 3)
    assert scores[0, 0] > scores[1, 0] > 0 > scores[4, 0]
    assert scores[0, 0] > scores[2, 0] > scores[3, 0]
    assert not scores[:, 2].any()


@given(st.lists(st.lists(st.integers(0, 5), max_size=7), max_size=4), st.integers(0, 3))
def test_skip_grams(texts, most_skipped):
    keys, weights, bounds = skip_grams(*packed(texts, np.uint32), most_skipped)
    for at, text in enumerate(texts):
        places = [(a, b) for a, b in combinations(range(len(text)), 2) if b - a <= most_skipped + 1]
        alone = skip_grams(*packed([[text[a], text[b]] for a, b in places], np.uint32), 0)[0]
        own = slice(bounds[at], bounds[at + 1])
        assert keys[own].tolist() == alone.tolist()
        assert len(set(alone)) == len({(text[a], text[b]) for a, b in places})
        assert weights[own] == pytest.approx([2 / (2 + b - a - 1) for a, b in places])


@given(st.lists(st.lists(st.tuples(st.integers(-1, 5), st.booleans()), max_size=6), max_size=4))
def test_pool(texts):
    table = np.random.default_rng(0).normal(size=(6, 3)).astype(np.float32)
    rows, bounds = packed([[row for row, _ in text] for text in texts], np.int32)
    negated, _ = packed([[flag for _, flag in text] for text in texts], bool)
    for text, pooled in zip(texts, pool(table, rows, negated, bounds), strict=True):
        plain, denied = (
            table[[row for row, flag in text if row >= 0 and flag == side]] for side in (0, 1)
        )
        wanted = [plain.sum(0), denied.sum(0), plain.max(0, initial=0), plain.min(0, initial=0)]
        assert pooled == pytest.approx(np.concatenate(wanted), abs=1e-5)
