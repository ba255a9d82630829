import re
from dataclasses import replace

import numpy as np
import pytest

from networks.texts import corpus_of, examples
from streamjury_training.members import fitter_class
from streamjury_training.neural import learning


def fit(name, corpus):
    return fitter_class(name)(corpus).fit(np.arange(corpus.tokens.size))


def test_the_seed_decides_the_model():
    corpus = corpus_of(*examples(30), vectors="tfidf")
    reseeded = replace(corpus, recipe=replace(corpus.recipe, seed=1))
    first, again, other = (fit("dnn", one).parts for one in (corpus, corpus, reseeded))
    assert first.files == again.files != other.files
    assert first.arrays["table"].tobytes() == again.arrays["table"].tobytes()


def test_training_on_noise_stops_early_and_keeps_its_best_epoch(monkeypatch):
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{n}x" for n in random.integers(100, size=9)) for _ in range(400)]
    corpus = corpus_of(texts, random.choice(["a", "b"], 400).tolist(), vectors="tfidf")
    lines = []
    monkeypatch.setattr(learning, "say", lines.append)
    member = fit("dnn", corpus)

    losses = [float(line.split()[-1]) for line in lines]
    assert len(losses) < int(re.search(r"at most (\d+)", lines[0])[1])
    _, checked = learning._set_aside(corpus, np.arange(400))
    shares = np.exp(member.score(corpus.tokens.select(checked)))
    wanted = np.eye(2)[corpus.targets[checked]] * 0.95 + 0.025
    loss = -(wanted * np.log(shares / shares.sum(1, keepdims=True))).sum(1).mean()
    assert loss == pytest.approx(min(losses), abs=0.002)


@pytest.mark.parametrize(("balance", "share"), [(False, 0.8), (True, 0.5)])
def test_rows_are_weighted_even_where_no_text_has_a_term(balance, share):
    texts = [f"the {number}" for number in range(20)]
    corpus = corpus_of(texts, ["a"] * 16 + ["b"] * 4, vectors="tfidf", balance=balance)
    odds = np.exp(fit("dnn", corpus).score(corpus.tokens)[0])
    assert odds[0] / odds.sum() == pytest.approx(share, abs=0.15)


def test_a_few_tweets_of_two_labels_teach_word_order():
    texts = ["good not bad", "bad not good", "so good not bad", "so bad not good"]
    corpus = corpus_of(texts, list("PNPN"), kind="tweets", preset="accurate")
    assert fit("bilstm", corpus).score(corpus.tokens).argmax(1).tolist() == [1, 0, 1, 0]
