"""Each kernel against a plain statement of what it computes."""

import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamjury.text.features import gram_keys, pair_keys, term_weights, word_weights
from streamjury.text.keys import MISSING, build_index, find_all, home, keys_of, pack
from streamjury.text.tokeniser import Tokeniser

keys = st.integers(0, 2**32 - 1)
runs = st.lists(st.lists(st.integers(2, 6) | keys, max_size=12), max_size=5)


def flat(runs):
    bounds = np.cumsum([0, *map(len, runs)])
    return np.array([key for run in runs for key in run], np.uint32), bounds


@given(st.lists(keys, unique=True, max_size=300), st.lists(keys))
def test_an_index_is_a_dictionary(stored, others):
    rows = {key: row for row, key in enumerate(stored)}
    found = find_all(build_index(np.array(stored, np.uint32)), np.array(stored + others, np.uint32))
    assert found.tolist() == [rows.get(key, MISSING) for key in stored + others]


def test_keys_are_fnv_1a():
    """Stored models hold these keys, so they can never change."""
    assert keys_of(["", "a", "foobar"]).tolist() == [0x811C9DC5, 0xE40C292C, 0xBF9CF968]


@given(runs)
def test_term_weights(runs):
    expected = [
        1 + math.log(run.count(key)) if run.index(key) == at else 0
        for run in runs
        for at, key in enumerate(run)
    ]
    assert term_weights(*flat(runs)).tolist() == pytest.approx(expected)


def test_a_million_keys_chosen_to_crowd_together_finish():
    keys = np.arange(10_000_000)
    crowd = keys[home.py_func(keys, 10) == 0].astype(np.uint32)
    assert (term_weights(crowd, np.array([0, len(crowd)])) == 1).all()


@given(st.lists(st.text("abñ", min_size=1, max_size=9), max_size=5))
def test_gram_keys(words):
    chars, bounds = pack(words)
    grams, bounds = gram_keys(chars, bounds[:-1], bounds[1:])
    for word, (start, end) in zip(words, pairwise(bounds), strict=True):
        padded = f" {word} "
        expected = [padded[at : at + n] for n in (3, 4, 5) for at in range(len(padded) - n + 1)]
        assert sorted(grams[start:end]) == sorted(keys_of(expected))


@given(runs)
def test_pair_keys_stand_for_neighbours_within_a_text(runs):
    tokens, bounds = flat(runs)
    pairs, bounds = pair_keys(tokens, np.zeros(len(tokens), bool), bounds)
    neighbours = [pair for run in runs for pair in pairwise(run)]
    assert np.diff(bounds).tolist() == [max(len(run) - 1, 0) for run in runs]
    assert len(set(zip(neighbours, pairs, strict=True))) == len(set(neighbours)) == len(set(pairs))


def test_a_negated_word_is_a_feature_of_its_own():
    pairs, bounds = pair_keys(np.array([7, 7], np.uint32), np.array([True, False]), np.arange(3))
    assert (len(pairs), bounds.tolist()) == (1, [0, 1, 1])


def test_the_lead_of_a_text_and_of_each_field_is_favoured():
    tokens = Tokeniser(keys_of([]))(["a b \x1ffield c", "d"])
    fading = 1 + 3 * 0.96
    assert word_weights(tokens, 3.0).tolist() == pytest.approx([4, fading, 4, fading, 4])
