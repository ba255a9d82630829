"""`lexicon` under the `paper` preset."""

import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from small_lexicons import write_lexicons
from streamjury.bundle.contents import save
from streamjury.members.lexicon.normaliser import Normaliser
from streamjury.members.lexicon.rules import TOKENS_READ, band_scores
from streamjury_training import trainer
from streamjury_training.corpus import build_corpus
from streamjury_training.data import Examples
from streamjury_training.members.fitter import NotAtHand
from streamjury_training.members.lexicon import LexiconFitter
from streamjury_training.members.lexicon.rules import band_labels
from streamjury_training.recipe import Recipe

LABELS = ["N+", "N", "NEU", "NONE", "P", "P+"]


@pytest.fixture(scope="module")
def lexicons(tmp_path_factory):
    folder = write_lexicons(tmp_path_factory.mktemp("lexicons"))
    (folder / "qwordnet.tsv").write_text("00000003-v\tpositive\n00000009-a\tpositive\n")
    return folder


def small_corpus(lang, lexicons):
    return build_corpus(Recipe("tweets", "paper", lang=lang, lexicons=lexicons), LABELS, LABELS)


def sums_in(lang, lexicons):
    corpus = small_corpus(lang, lexicons)
    rules, tokenise = LexiconFitter(corpus).fit(np.arange(6)).form, corpus.vocabulary.tokeniser()
    return lambda *texts: rules.polarities(tokenise(texts)).tolist()


@pytest.fixture(scope="module")
def spanish(lexicons):
    return sums_in("es", lexicons)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("", 0),
        ("una mesa", 0),
        ("excelente", 1),  # iSOL
        ("Daño", -1),
        ("bueno", 1.75),  # and SentiWordNet
        ("amar", 2.5),  # and Q-WordNet
        ("odiaba", -0.75),  # the sense of its lemma; iSOL lists forms
        ("lento", 1),  # Q-WordNet's 1 is greater than SentiWordNet's -0.375
        ("bueno pero malo malo", -1.5),
        ("no es bueno", 1.75),  # the paper has no negation
        ("son", 0),  # a stop word has no sense
        ("un pastel rico", 0.25),
        ("un banquero rico", 0),
        ("bno", 1.75),
        ("M.B.", 1),
        ("exelente", 1),
        ("hola Exelente", 0),  # a name
        ("jajajaja", 0.75),
        ("😂", 0.75),
        (":D", 0.8),
        (":-)", 0.4),
        (":(", -0.4),
        (":'(", -0.8),
        ("¡excelente!", 1.1),
        ("daño!!!", -1.1),
        ("mesa!", 0),
    ],
)
def test_spanish(spanish, text, wanted):
    assert spanish(text) == [wanted]


def test_english(lexicons):
    sums = sums_in("en", lexicons)
    assert sums("great!", "hated", "terible", "gr8", "lol") == [1.85, -0.75, -1, 1.75, 0.75]


def test_a_huge_text_is_read_only_so_far(spanish):
    assert spanish("exelente " * 200_000) == [TOKENS_READ]


@given(st.lists(st.lists(st.sampled_from(["rico", "pastel", "banquero", "!", "m", ".", "b", "¡"]))))
def test_a_sum_does_not_depend_on_the_batch(spanish, batch):
    texts = list(map(" ".join, batch))
    assert spanish(*texts) == [spanish(text)[0] for text in texts]


@pytest.mark.parametrize("typed", ["csa", "caasa", "csaa", "cesa", "asa", "casax"])
def test_the_commonest_word_one_edit_away_is_the_correction(typed):
    normaliser = Normaliser({"de": 0, "casa": 1, "cosa": 2}, {})
    assert normaliser.correct(typed) == "casa"
    assert normaliser.correct("cxxa") == "cxxa"


def labelled(sums, labels):
    scores = band_scores(np.array(sums, float), np.array(band_labels(labels)))
    return [labels[at] for at in scores.argmax(1)]


@pytest.mark.parametrize(
    ("label", "sums"),
    [
        ("P+", [0.6001, 900]),
        ("P", [0.1201, 0.6]),
        ("NEU", [0.02, 0.12, -0.209, -0.05]),
        ("NONE", [-0.0499, 0, 0.0199]),
        ("N", [-0.4499, -0.2091]),
        ("N+", [-0.45, -900]),
    ],
)
def test_thresholds(label, sums):
    assert labelled(sums, LABELS) == [label] * len(sums)


BANDS = [-1, -0.3, -0.1, 0, 0.1, 0.3, 1]


def test_bands_merge_for_fewer_labels():
    assert labelled(BANDS, ["N", "NEU", "P"]) == ["N", "N", "NEU", "NEU", "NEU", "P", "P"]
    assert labelled(BANDS, ["N", "P"]) == ["N", "N", "N", "P", "P", "P", "P"]


def test_any_subset_uses_all_its_labels_in_order():
    rank = {"N+": 0, "N": 1, "NEU": 2, "NONE": 2, "P": 3, "P+": 4}
    for labels in (list(some) for size in range(2, 7) for some in combinations(LABELS, size)):
        given_labels = labelled(BANDS, labels)
        assert set(given_labels) == set(labels)
        assert given_labels == sorted(given_labels, key=rank.get)


def test_other_labels_and_languages_are_refused_with_the_reason(lexicons):
    corpus = small_corpus("es", lexicons)
    with pytest.raises(NotAtHand, match=r"thresholds for P\+.*\['joy'\]"):
        LexiconFitter(replace(corpus, labels=["P", "joy"]))
    with pytest.raises(NotAtHand, match=r"English and Spanish.*'fr'"):
        LexiconFitter(replace(corpus, lang="fr"))


def test_the_preset_is_served_from_its_folder_alone(tmp_path, capsys):
    words = {"P": "bueno", "N": "malo", "NEU": "normal"}
    labels = list(words) * 20
    texts = [f"día {number} {words[label]}" for number, label in enumerate(labels)]
    recipe = Recipe("tweets", "paper", lang="es", lexicons=write_lexicons(tmp_path / "lexicons"))
    save(trainer.train("paper", recipe, Examples(texts, labels)).contents, tmp_path / "model")
    assert "deriving a stand-in" in capsys.readouterr().err
    recipe.lexicons.rename(tmp_path / "gone")

    script = """if True:
        import sys, streamjury
        sys.modules.update(dict.fromkeys(["simplemma", "wordfreq", "sklearn", "scipy.sparse"]))
        [verdict] = streamjury.load("model").classify(["un día malo"], explain=True)
        print(verdict.label, verdict.members["lexicon"], *verdict.members)
    """
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.split() == ["N", "N", "graph-skipgram", "centroid", "lexicon"]
