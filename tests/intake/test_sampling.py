from collections import Counter
from itertools import islice, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intake.files import read
from streamjury.intake import Limits
from streamjury.intake.sampling import sample, spread

WORDS = [f"w{number}x" for number in range(100_000)]


@pytest.mark.parametrize("value", [" ".join(WORDS), WORDS], ids=["text", "json"])
def test_a_long_document_is_sampled_evenly_in_whole_words(document, value):
    reading = document(value)
    words = reading.text.split()
    assert reading.extras["truncated"] is True
    assert 190_000 < len(reading.text) <= 200_000
    assert set(words) <= set(WORDS)
    assert (words[0], words[-1]) == (WORDS[0], WORDS[-1])
    tenths = Counter(int(word[1:-1]) // 10_000 for word in words)
    assert len(tenths) == 10
    assert max(tenths.values()) < 1.3 * min(tenths.values())


def test_truncated_only_when_text_is_left_out():
    assert "truncated" not in read("documents", "abc def", limits=Limits(characters=7)).extras
    assert "truncated" in read("documents", "abc def", limits=Limits(characters=6)).extras


@given(st.text("ab 日", min_size=1), st.integers(1, 3000), st.integers(1, 9000))
def test_a_sample_keeps_to_its_limit(piece, times, limit):
    assert len(sample(piece * times, limit)) <= limit


@given(st.integers(0, 600), st.integers(1, 600))
def test_any_first_few_pages_cover_the_document(count, taken):
    assert sorted(spread(count)) == list(range(count))
    pages = [*sorted(islice(spread(count), taken)), count]
    assert all(after - before <= 2 * count / taken + 1 for before, after in pairwise(pages))
