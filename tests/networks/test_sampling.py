import numpy as np
import pytest

from streamjury.text.keys import keys_of
from streamjury.text.sampling import sample
from streamjury.text.tokeniser import Tokeniser


def numbered(*lengths):
    return Tokeniser(keys_of([]))([" ".join(f"w{n}x" for n in range(size)) for size in lengths])


def places(tokens, text):
    return [int(tokens.word(token)[1:-1]) for token in tokens.span(text)]


def test_a_long_text_gives_its_opening_and_windows_up_to_its_end():
    assert places(sample(numbered(100), 64), 0) == [*range(32), *range(50, 66), *range(84, 100)]


@pytest.mark.parametrize("limit", [1, 2, 17, 70])
def test_each_text_is_cut_to_the_limit_whatever_is_beside_it(limit):
    lengths = [0, 99, limit, limit + 1, 1]
    sampled = sample(numbered(*lengths), limit)
    for text, length in enumerate(lengths):
        kept = places(sampled, text)
        assert len(kept) == min(length, limit)
        assert (np.diff(kept) > 0).all()
        assert kept == places(sample(numbered(length), limit), 0)
