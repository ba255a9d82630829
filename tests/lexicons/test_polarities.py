import shutil
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from small_lexicons import write_lexicons
from streamjury_training.corpus import build_corpus
from streamjury_training.lexicons import word_polarities
from streamjury_training.lexicons.graph import build_graph, propagate_polarity
from streamjury_training.members.fitter import NotAtHand
from streamjury_training.recipe import Recipe
from streamjury_training.words.stop_words import stop_words


@pytest.fixture(scope="module")
def corpus():
    return build_corpus(Recipe("tweets", lang="es"), ["qué bueno", "qué malo"], ["P", "N"])


def asking(corpus, **changes):
    return replace(corpus, recipe=replace(corpus.recipe, **changes))


def test_each_lexicon_is_a_column(corpus, tmp_path):
    table = word_polarities(asking(corpus, lexicons=write_lexicons(tmp_path)))
    rows = dict(zip(corpus.vocabulary.words, table.tolist(), strict=True))
    assert table.dtype == np.float32
    assert rows["bueno"] == [1, 0.75]
    assert rows["daño"] == [-1, 0]
    assert rows["odiaba"] == [-1, -0.75]  # by its lemma
    assert rows["rico"] == [0, 0.125]  # the mean of two senses
    assert rows["son"] == rows["mesa"] == [0, 0]


def test_some_lexicons_or_none(corpus, tmp_path):
    size = len(corpus.vocabulary)
    assert word_polarities(corpus).shape == (size, 0)
    assert word_polarities(asking(corpus, lexicons=tmp_path)).shape == (size, 0)
    shutil.rmtree(write_lexicons(tmp_path) / "mcr_es")
    assert word_polarities(asking(corpus, lexicons=tmp_path)).shape == (size, 1)


def test_stop_words_come_from_the_folder_or_are_the_commonest(corpus, tmp_path):
    listed = stop_words(asking(corpus, lexicons=write_lexicons(tmp_path)))
    assert listed == {"el", "la", "un", "es", "son", "que", "de", "y", "no", "mas"}
    assert {"de", "por", "para"} < stop_words(corpus)


def test_the_paper_names_every_missing_lexicon_at_once(corpus, tmp_path):
    with pytest.raises(NotAtHand, match=r"stop words.*SentiWordNet.*relations.*iSOL.*--lexicons"):
        stop_words(asking(corpus, preset="paper"))
    write_lexicons(tmp_path)
    for name in ("stopwords/es.txt", "isol/negative.txt"):
        (tmp_path / name).unlink()
    with pytest.raises(NotAtHand) as raised:
        stop_words(asking(corpus, preset="paper", lexicons=tmp_path))
    assert "stop words (stopwords/es.txt); iSOL's negative words (isol/negative.txt)." in str(
        raised.value
    )


def test_the_papers_centroid_alone_needs_stop_words_alone(corpus):
    with pytest.raises(NotAtHand, match=r"needs stop words \(stopwords/es.txt\)\. "):
        stop_words(asking(corpus, preset="paper", members=("centroid",)))


def test_polarity_spreads_to_the_synsets_nearest_the_opinion_words():
    chain = [f"{node:08}-a" for node in range(30)]
    senses = {"good": {chain[0]: 1}, "bad": {chain[-1]: 1}}
    graph = build_graph(list(pairwise(chain)), senses)
    polar = propagate_polarity(graph, senses, {"good": 1, "bad": -1, "unlisted": -1})
    assert polar == {chain[0]: 1, chain[1]: 1, chain[-2]: -1, chain[-1]: -1}
