import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamjury.errors import DataError
from streamjury.text.keys import keys_of
from streamjury.text.tokeniser import Tokeniser
from streamjury_training.lexicons import catalogue, word_lists, wordnet
from streamjury_training.lexicons.abbreviations import abbreviations
from streamjury_training.lexicons.catalogue import Shelf
from streamjury_training.words.spelling import plain

GOOD, BAD = "01123148-a", "01125429-a"
SENTIWORDNET = (
    "# SentiWordNet v3.0.0\n# POS\tID\tPosScore\tNegScore\tSynsetTerms\tGloss\n"
    'a\t01123148\t0.75\t0.125\tgood#1 well_made#1\tof worth; "a good #1 day"\n'
    "a\t01125429\t0\t0.5\tbad#1 good#3\tof no worth\n\t\t\t\t#\t\n"
)
SPANISH_SENSES = {"comun": {GOOD: 0.5, BAD: 0.5}}
ISOL = "daño\npésimo\nañicos\nmal\nengaño\ntraición\nextraño\ndesengaño\nhuraño\n"

# Each resource as it is published: language, file, text, reader, and what that must give.
PUBLISHED = [
    ("es", "iSOL/positivas_mejorada.csv", "Bueno\nóptimo\n", word_lists.opinion_words,
     {"bueno": 1, "optimo": 1}),
    ("en", "opinion-lexicon-English/negative-words.txt", ";;;\n; by Hu, Liu\n\n2-faced\nbad\n",
     word_lists.opinion_words, {"2-faced": -1, "bad": -1}),
    ("en", "vader_lexicon.txt", "#-)\t1\t0\t[1]\n:D\t3\t0\t[3]\n:d\t1\t0\t[1]\nbad\t-2\t0\t[]\n",
     word_lists.vader, {"#-)": 0.25, ":d": 0.5, "bad": -0.5}),
    ("es", "ElhPolar_esV1.lex", "# Elhuyar\n\ndaño\tnegative\nbueno positive\n",
     word_lists.elhpolar, {"daño": -1, "bueno": 1}),
    ("es", "ML-SentiCon/senticon.es.xml",
     '<senticon><layer><positive><lemma pos="a" pol="0.5" std="0"> óptimo </lemma>'
     '<lemma pos="n" pol="1" std="0"> óptimo </lemma></positive></layer></senticon>',
     word_lists.senticon, {"optimo": 0.75}),
    ("fr", "Emoji_Sentiment_Data_v1.0.csv",
     "Emoji,Unicode codepoint,Occurrences,Position,Negative,Neutral,Positive,Unicode name\n"
     "😉,0x1f609,7,0.8,1,0,6,WINKING FACE\n", word_lists.emoji_ranking, {"😉": 0.5, ";)": 0.5}),
    ("es", "SentiWordNet_3.0.0_20130122.txt", SENTIWORDNET, wordnet.sentiwordnet,
     {GOOD: 0.625, BAD: -0.5}),
    ("en", "SentiWordNet_3.0.0.txt", SENTIWORDNET, wordnet.senses,
     {"good": {GOOD: 0.75, BAD: 0.25}, "bad": {BAD: 1}}),
    ("en", "lkb_sources/30/wnet30_dict.txt", f"good {GOOD}:2 {BAD}:0\nbad 01125429-s\n",
     wordnet.senses, {"good": {GOOD: 0.75, BAD: 0.25}, "bad": {BAD: 1}}),
    ("en", "wnet30_rels.txt", f"u:{GOOD} v:{BAD} d:0 s:wn30 t:ant w:1\n", wordnet.relations,
     [(GOOD, BAD)]),
    ("en", "common/wn.dat", f"{GOOD} {BAD}\n{BAD} -\n", wordnet.relations, [(GOOD, BAD)]),
    ("es", "data/es/senses30.src", f"{GOOD} común de_bien\n{BAD} común\n", wordnet.senses,
     SPANISH_SENSES),
    ("es", "wn-data-spa.tab",
     f"# MCR\tspa\n{GOOD}\tlemma\tcomún\n{BAD}\tspa:lemma\tcomún\n{BAD}\tspa:def\t0\tmalo\n",
     wordnet.senses, SPANISH_SENSES),
    ("es", "spaWN/wei_spa-30_variant.tsv",
     f"común\t1\tspa-30-{GOOD}\ta\t99\ncomún\t2\tspa-30-{BAD}\ta\t99\n", wordnet.senses,
     SPANISH_SENSES),
    ("es", "qwordnet-30-0.3.xml",
     '<q><sense offset="1123148" pos="s" polarity="1"><lemma>good</lemma></sense>'
     '<sense offset="01125429" pos="a" polarity="0"/></q>', wordnet.qwordnet, {GOOD: 1, BAD: -1}),
    ("es", "qwordnet.tsv", f"{GOOD}\tpositive\n{BAD}\tnegative\n", wordnet.qwordnet,
     {GOOD: 1, BAD: -1}),
    ("es", "normalisation_dicc.txt", "x f a\np o r _ f a v o r\n\nx q\np o r q u e\n",
     abbreviations, [("xfa", "por favor"), ("xq", "porque")]),
    ("en", "abbreviations_en.tsv", "brb\tbe right back\n", abbreviations,
     [("brb", "be right back")]),
    ("es", "corpora/stopwords/spanish", "de\nmás\n",
     lambda shelf: word_lists.listed_words(shelf, catalogue.STOP_WORDS), ["de", "mas"]),
]  # fmt: skip

SAVED_AS = {
    "plain": ("", str.encode),
    "gzipped": (".gz", lambda text: gzip.compress(text.encode())),
    "on Windows": ("", lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")),
    "in UTF-16": ("", lambda text: text.encode("utf-16")),
}


def shelf_with(folder, lang, name, data):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(data)
    return Shelf(folder, lang)


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("case", PUBLISHED, ids=lambda case: case[1])
def test_published_formats(tmp_path, case, saved):
    (lang, name, text, read, wanted), (suffix, encode) = case, SAVED_AS[saved]
    assert read(shelf_with(tmp_path, lang, name + suffix, encode(text))) == wanted


def test_isol_in_latin_1(tmp_path):
    shelf = shelf_with(tmp_path, "es", "negativas_mejorada.csv", ISOL.encode("latin-1"))
    assert word_lists.opinion_words(shelf) == dict.fromkeys(plain(ISOL).split(), -1)


def test_a_table_saved_with_quotes(tmp_path):
    shelf = shelf_with(tmp_path, "es", "abbreviations_es.tsv", b'"xfa"\t"por favor"\n')
    assert abbreviations(shelf) == [("xfa", "por favor")]


def test_a_word_on_both_lists_counts_for_nothing(tmp_path):
    shelf_with(tmp_path, "en", "positive-words.txt", b"envious\nenvious\n")
    shelf = shelf_with(tmp_path, "en", "negative-words.txt", b"envious\n")
    assert word_lists.opinion_words(shelf) == {"envious": 0}


def test_gloss_relations_join_the_others(tmp_path):
    shelf_with(tmp_path, "en", "wnet30_rels.txt", f"u:{GOOD} v:{BAD}\n".encode())
    shelf = shelf_with(tmp_path, "en", "wnet30g_rels.txt", f"u:{BAD} v:05142180-n\n".encode())
    assert wordnet.relations(shelf) == [(GOOD, BAD), (BAD, "05142180-n")]


def test_a_linked_folder_is_read_and_hidden_twins_are_not(tmp_path):
    shelf_with(tmp_path, "es", "elsewhere/._SentiWordNet_3.0.0.txt", b"\0\5\26\7")
    shelf_with(tmp_path, "es", "elsewhere/SentiWordNet_3.0.0.txt", SENTIWORDNET.encode())
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/swn").symlink_to(tmp_path / "elsewhere")
    assert len(wordnet.sentiwordnet(Shelf(tmp_path / "mine", "es"))) == 2


def test_another_languages_lexicon_is_left_alone(tmp_path):
    assert word_lists.vader(shelf_with(tmp_path, "es", "vader_lexicon.txt", b"bad\t-2\n")) == {}


@pytest.mark.parametrize(
    ("name", "data", "read", "message"),
    [
        ("vader_lexicon.txt", b"good\t1.9\n\nbad\tvery\n", word_lists.vader, "line 3 is not"),
        ("vader_lexicon.txt", b"good\tnan\n", word_lists.vader, "line 1 is not"),
        ("vader_lexicon.txt", b"good\t19\n", word_lists.vader, "line 1 is not"),
        ("vader_lexicon.txt", b"", word_lists.vader, "no entry"),
        ("vader_lexicon.txt.gz", gzip.compress(b"good\t1\n")[:-9], word_lists.vader, "be read"),
        ("positive-words.txt", bytes(range(256)) * 9, word_lists.opinion_words, "not text"),
        ("wn30_relations.txt", b"<html>Not found</html>\n", wordnet.relations, "line 1 is not"),
        ("senticon.en.xml", b"<senticon><lemma", word_lists.senticon, "cannot be read"),
        ("senticon.en.xml", b"<a>\n<lemma>good</lemma></a>", word_lists.senticon, "line 2 is not"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_named(tmp_path, name, data, read, message):
    with pytest.raises(DataError, match=f"{name}.*{message}"):
        read(shelf_with(tmp_path, "en", name, data))


@given(st.text("bcdÁéÍóüÑñçÀß", min_size=1, max_size=2))
def test_words_are_spelled_as_the_tokeniser_spells_them(word):
    assert plain(word) == Tokeniser(keys_of([]))([word]).word(0)


def test_the_public_files_are_read_whole(shared):
    english, spanish = (Shelf(shared / "data/lexicons", lang) for lang in ("en", "es"))
    assert len(wordnet.relations(english)) == 183_797
    assert len(wordnet.sentiwordnet(english)) == 117_659
    assert len(word_lists.listed_words(english, catalogue.HU_LIU_NEGATIVE)) == 4_783
    assert len(word_lists.listed_words(spanish, catalogue.ISOL_NEGATIVE)) == 5_626
    assert len(abbreviations(spanish)) == 535
    assert GOOD in wordnet.senses(spanish)["bueno"]
    assert word_lists.senticon(spanish)["admirable"] > 0 > word_lists.elhpolar(spanish)["daño"]
    assert word_lists.emoji_ranking(english)["<3"] > 0 > word_lists.vader(english)[":("]
