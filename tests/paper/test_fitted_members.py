"""`graph-skipgram`, and `lexicon` as a table."""

from dataclasses import replace

import numpy as np
import pytest

from small_lexicons import write_lexicons
from streamjury_training.corpus import build_corpus
from streamjury_training.data import read_labelled
from streamjury_training.members.fitter import NotAtHand
from streamjury_training.members.graph_skipgram import GraphSkipgramFitter
from streamjury_training.members.lexicon import LexiconFitter
from streamjury_training.recipe import Recipe

FILLERS = ["table", "road", "paper", "city", "water", "green", "seven", "window", "north"]


def corpus_of(patterns, lexicons=None, rows=40):
    """Each pattern's label, with a random word in each gap."""
    random = np.random.default_rng(0)
    texts = [one.format(*random.choice(FILLERS, 4)) for one in patterns for _ in range(rows)]
    labels = np.repeat(list(patterns.values()), rows).tolist()
    return build_corpus(Recipe("tweets", lang="en", lexicons=lexicons), texts, labels)


def votes(fitter, *texts):
    corpus = fitter.corpus
    scores = fitter.fit(np.arange(corpus.tokens.size)).score(corpus.vocabulary.tokeniser()(texts))
    return [corpus.labels[at] for at in scores.argmax(1)]


def test_skip_grams_tell_the_same_words_apart():
    fitter = GraphSkipgramFitter(
        corpus_of({"{} dog {} man {}": "dull", "{} man {} dog {}": "news"})
    )
    assert votes(fitter, "dog bites man", "man bites a dog") == ["dull", "news"]


def test_an_unseen_inflection_has_its_lemmas_score():
    patterns = {"{} {} adore {}": "P", "{} {} despise {}": "N", "{} {} carry {}": "NONE"}
    fitter = GraphSkipgramFitter(corpus_of(patterns))
    assert votes(fitter, "adored", "despised", "carried") == ["P", "N", "NONE"]


def test_an_unseen_emoticon_counts_like_the_others_of_its_side():
    patterns = {"{} {} {} :)": "P", "{} {} {} :(": "N", "{} {} {} ;)": "P", "{} {} {} :/": "N"}
    assert votes(GraphSkipgramFitter(corpus_of(patterns)), "<3", ":'(") == ["P", "N"]


def test_lexicons_that_only_memorise_are_not_trusted():
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{word}" for word in random.integers(0, 2000, 12)) for _ in range(600)]
    corpus = build_corpus(Recipe("tweets", lang="en"), texts, random.choice(["a", "b"], 600))
    member = GraphSkipgramFitter(corpus).fit(np.arange(500))
    assert np.abs(member.score(corpus.tokens.select(np.arange(500, 600)))).mean() < 0.2


@pytest.mark.parametrize("fitter", [GraphSkipgramFitter, LexiconFitter])
@pytest.mark.parametrize("rows", [np.arange(1), np.arange(60)], ids=["one row", "two labels"])
def test_a_fit_reads_only_its_rows_labels_and_scores_every_label(fitter, rows, tmp_path):
    patterns = {"{} good {}": "P", "{} bad {}": "N", "{} day {}": "NEU"}
    corpus = corpus_of(patterns, write_lexicons(tmp_path))
    relabelled = corpus.targets.copy()
    relabelled[len(rows) :] = 0
    scores, others = (
        fitter(own).fit(rows).score(corpus.tokens)
        for own in (corpus, replace(corpus, targets=relabelled))
    )
    assert scores.shape == (120, 3)
    assert np.isfinite(scores).all()
    assert (scores == others).all()


def test_the_table_carries_over_to_unseen_words_and_their_negations(tmp_path):
    patterns = {"{} good {}": "joy", "{} bad {}": "anger", "{} {} {}": "calm"}
    patterns |= {"{} not good {}": "anger", "{} not bad {}": "joy"}
    fitter = LexiconFitter(corpus_of(patterns, write_lexicons(tmp_path)))
    texts = "great", "awful", "never great", "isn't awful", "a chair"
    assert votes(fitter, *texts) == ["joy", "anger", "anger", "joy", "calm"]


def test_the_table_says_what_it_lacks():
    with pytest.raises(NotAtHand, match=r"no sentiment lexicon.*'en'.*VADER.*--lexicons"):
        LexiconFitter(corpus_of({"good": "P", "bad": "N"}))


def test_graph_skipgram_is_small_and_good_on_real_tweets(shared):
    folder = shared / "data/corpora/tweeteval_sentiment"
    corpus = build_corpus(Recipe("tweets"), *read_labelled("tweets", [folder / "train.jsonl.gz"]))
    member = GraphSkipgramFitter(corpus).fit(np.arange(corpus.tokens.size))
    texts, labels = read_labelled("tweets", [folder / "val.jsonl.gz"])
    given = np.array(corpus.labels)[member.score(corpus.vocabulary.tokeniser()(texts)).argmax(1)]
    assert sum(array.nbytes for array in member.parts.arrays.values()) < 2_000_000
    assert np.mean(given == labels) > 0.6
