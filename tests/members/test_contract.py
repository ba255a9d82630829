"""What every member must do."""

from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from made_up import FILLERS, TELLING, tweets
from small_lexicons import write_lexicons
from streamjury.bundle import contents
from streamjury.ensemble.combiners import Stacking
from streamjury.ensemble.doubt import Doubt
from streamjury.ensemble.jury import Jury, Stage
from streamjury.members import MEMBERS
from streamjury.members.member import Parts
from streamjury_training.corpus import build_corpus
from streamjury_training.members import FITTERS, fitter_class
from streamjury_training.recipe import Recipe

ROWS = np.arange(240)
ODD_TEXTS = ["", "zzqxv", "https://example.org", "😍" * 300, "good " * 3000, "今日は"]
texts = st.lists(st.sampled_from([*FILLERS, *TELLING["P"], "not", "zzqxv", "!"])).map(" ".join)


class Fitted(NamedTuple):
    name: str
    fitter: object
    member: object
    tokenise: object


@pytest.fixture(scope="module")
def corpus(own_cache, tiny_encoder, tmp_path_factory):
    lexicons = write_lexicons(tmp_path_factory.mktemp("lexicons"))
    recipe = Recipe("tweets", lang="en", lexicons=lexicons, encoder=str(tiny_encoder))
    return build_corpus(recipe, *tweets(len(ROWS)))


@pytest.fixture(scope="module", params=MEMBERS)
def fitted(request, corpus):
    fitter = fitter_class(request.param)(corpus)
    return Fitted(request.param, fitter, fitter.fit(ROWS), corpus.vocabulary.tokeniser())


def test_both_sides_have_the_same_members():
    assert MEMBERS.keys() == FITTERS.keys()


def test_it_learns(fitted, corpus):
    unseen, labels = tweets(90, seed=1)
    votes = fitted.member.score(fitted.tokenise(unseen)).argmax(1)
    # Chance is a third. `centroid` has only these few texts to learn its vectors from.
    assert np.mean(np.array(corpus.labels)[votes] == labels) > (
        0.5 if fitted.name == "centroid" else 0.85
    )


def test_any_text_gets_a_finite_score_for_each_label(fitted):
    scores = fitted.member.score(fitted.tokenise(ODD_TEXTS))
    assert (scores.shape, scores.dtype) == ((len(ODD_TEXTS), 3), np.float32)
    assert np.isfinite(scores).all()


@settings(max_examples=15)
@given(batch=st.lists(texts, min_size=2, max_size=9))
def test_a_score_does_not_depend_on_its_batch(fitted, batch):
    alone = [fitted.member.score(fitted.tokenise([text]))[0] for text in batch]
    assert np.array_equal(fitted.member.score(fitted.tokenise(batch)), alone)


def test_the_same_rows_give_the_same_member(fitted, corpus):
    again = fitted.fitter.fit(ROWS)
    assert np.array_equal(again.score(corpus.tokens), fitted.member.score(corpus.tokens))


def test_it_scores_a_label_that_its_rows_lack(fitted, corpus):
    scores = fitted.fitter.fit(ROWS[corpus.targets != 1]).score(corpus.tokens)
    assert scores.shape == (len(ROWS), 3)
    assert np.isfinite(scores).all()


def test_it_scores_the_same_after_saving(fitted, corpus, tmp_path):
    stage = Stage({fitted.name: fitted.member}, Stacking(Parts(settings={"name": "stacking"})))
    keys = fitted.tokenise.vocabulary
    model = contents.Contents("m", "tweets", "en", corpus.labels, keys, Jury(stage), Doubt(0), {})
    contents.save(model, tmp_path)
    loaded = contents.load(tmp_path)[0].jury.members[fitted.name]
    assert np.array_equal(loaded.score(corpus.tokens), fitted.member.score(corpus.tokens))
