import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from networks.texts import corpus_of
from streamjury.members.terms import START
from streamjury.text.marks import FIELD
from streamjury_training.linear.matrices import as_matrix
from streamjury_training.neural.inputs import Inputs

TEXTS = [
    f"The {FIELD}ship ships sailed, in 1987, and not a ship sank!",
    f"{FIELD}ship Ships sail in 1987, and not all sank!",
    "wheat wheat wheat barley ship",
    "wheat barley barley",
]


def reader(texts=TEXTS, rows=range(4), **recipe):
    corpus = corpus_of(texts, list("abab"), **{"vectors": "tfidf"} | recipe)
    terms, vectors = Inputs(corpus, "tfidf").terms(np.array(rows))
    return terms, corpus.vocabulary.tokeniser(), vectors


def test_the_paper_keeps_lemmas_and_field_names_only():
    terms, tokenise, _ = reader()
    kept = terms.normalise(tokenise(TEXTS[:1]))
    assert list(map(kept.word, kept.span(0))) == [f"{FIELD}ship", "ships", "sailed", "ship", "sank"]
    field, ships, sailed, ship, _ = kept.rows
    assert ships == ship != field
    assert terms.normalise(tokenise(["SAIL"])).rows.tolist() == [sailed]


def test_a_list_of_stop_words_replaces_the_commonest_words(tmp_path):
    (tmp_path / "stopwords").mkdir()
    (tmp_path / "stopwords/en.txt").write_text("wheat\n")
    terms, tokenise, _ = reader(lexicons=tmp_path)
    kept = terms.normalise(tokenise(["wheat and barley"]))
    assert list(map(kept.word, kept.span(0))) == ["and", "barley"]


def test_tweets_keep_negations_and_punctuation_outside_the_paper():
    terms, tokenise, _ = reader(kind="tweets", preset="accurate")
    assert len(terms.normalise(tokenise(["not sank!"])).rows) == 3


def test_terms_come_from_the_fitted_rows_alone():
    terms, tokenise, _ = reader(rows=[2, 3])
    kept = terms.normalise(tokenise(["sail wheat"]))
    assert list(map(kept.word, kept.span(0))) == ["wheat"]


def test_a_bag_is_scikit_learns_tf_idf():
    texts = ["wheat wheat ship", "ship barley", "wheat wheat wheat barley ship", "barley ship"]
    terms, tokenise, vectors = reader(texts)
    ours = as_matrix(*terms.bags(tokenise(texts), norm=2), len(vectors)).toarray()
    columns = terms.normalise(tokenise(["barley ship wheat"])).rows
    theirs = TfidfVectorizer(sublinear_tf=True).fit_transform(texts).toarray()
    assert ours[:, columns] == pytest.approx(theirs, abs=1e-6)


def test_a_sequence_has_each_terms_tf_idf_at_all_its_places():
    terms, tokenise, _ = reader()
    runs = terms.sequences(tokenise(["wheat ship wheat", "", "wheat"]), limit=8)
    wheat, ship = terms.normalise(tokenise(["wheat ship"])).rows
    twice = (1 + np.log(2)) * terms.idf[wheat]
    assert runs.terms.tolist() == [START, wheat, ship, wheat, START, START, wheat]
    assert runs.bounds.tolist() == [0, 4, 5, 7]
    assert runs.weights == pytest.approx([1, twice, terms.idf[ship], twice, 1, 1, terms.idf[wheat]])


@pytest.mark.parametrize(
    ("recipe", "expected"),
    [
        ({"preset": "paper"}, "cbow"),
        ({"preset": "accurate"}, "tfidf"),
        ({"preset": "accurate", "vectors": "weighted"}, "weighted"),
    ],
)
def test_the_input_is_the_users_then_the_papers_then_the_members_best(recipe, expected):
    assert Inputs(corpus_of(TEXTS, list("abab"), **recipe), best="tfidf").kind == expected
