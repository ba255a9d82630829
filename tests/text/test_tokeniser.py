import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamjury.text.keys import MISSING, keys_of
from streamjury.text.texts import Texts, normalise
from streamjury.text.tokeniser import Tokeniser

KNOWN = "a so good god love happy worst airline ever air line not hola guapo day".split()  # noqa: SIM905
tokenise = Tokeniser(keys_of(KNOWN))

awkward = st.lists(st.sampled_from([*"ahjdw1 .:;/@#_'()<3Ñ😍\ud83d\u200d\x1f", "http://"])).map(
    "".join
)
any_text = st.text() | awkward


def words(text):
    tokens = tokenise([text])
    return [tokens.word(token) for token in tokens.span(0)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See https://t.co/x1?a=b now", "see <link> now"),
        ("www.example.org, pic.twitter.com/Ab1", "<link> <link>"),
        ("done.next and/or", "done . next and / or"),
        ("@ana_1 @ana.bsky.social @ana@example.org!", "<user> <user> <user> !"),
        ("ana@example.org", "ana @ example . org"),
        ("#WorstAirlineEver #NYCMarathon2016", "worst airline ever nyc marathon 2016"),
        ("#worstairlineever #good_day #zzqxv", "worst airline ever good day zzqxv"),
        ("worstairlineever", "worstairlineever"),
        ("soooo happyyyy goooood loooove", "so happy good love <stretched>"),
        ("holaaaa guapoooo", "hola guapo <stretched>"),
        ("a1000 #class2000 sooo111", "a1000 class 2000 so111 <stretched>"),
        ("so HAPPY", "so happy <shouted>"),
        ("hahaha JAJAJAJ jejeje xD ha hija", "haha haha haha haha ha hija"),
        (":-))) :( ;D <3 good:) -_-", ":) :( :d <3 good :) :/"),
        ("at 8:30 (see): it:does", "at 8:30 ( see ) : it : does"),
        ("what!!!! ... $3.50", "what !! .. $ 3.50"),
        ("👍🏽😡", "👍 :) 😡 :("),
        ("❤️ 🚗", "❤ <3 🚗"),
        ("Ana’s dont can’t I'll", "ana don't can't i'll"),
        ("¡Qué AÑO! Él, ano", "¡ que año ! el , ano"),
        ("𝐠𝐨𝐨𝐝 ｇｏｏｄ go\u200bod ﬁne", "good good good fine"),
        ("Привет 今日", "привет 今 日"),
        ("half \ud83d", "half"),
        ("\x1fTitle good", "\x1ftitle good"),
        (" \n\t", ""),
    ],
)
def test_tokens(text, expected):
    assert " ".join(words(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("not very good at all", ["very", "good", "at"]),
        ("isn't bad, good", ["bad"]),
        ("no me gusta pero bueno", ["me", "gusta"]),
        ("#notgood", ["good"]),
        ("a knot good", []),
    ],
)
def test_a_negation_reaches_three_words_within_its_clause(text, expected):
    tokens = tokenise([text, "good"])
    assert [tokens.word(token) for token in np.flatnonzero(tokens.negated)] == expected


def test_a_token_keeps_its_row_and_its_spelling():
    tokens = tokenise(["Good Verspätung"])
    assert tokens.rows.tolist() == [KNOWN.index("good"), MISSING]
    assert [tokens.as_written(0), tokens.as_written(1)] == ["Good", "Verspätung"]


@given(st.lists(any_text, max_size=5))
def test_a_text_has_the_same_tokens_in_any_batch(texts):
    tokens = tokenise(texts)
    together = [[tokens.word(token) for token in tokens.span(row)] for row in range(tokens.size)]
    assert together == list(map(words, texts))
    assert tokens.keys.tolist() == keys_of([word for text in together for word in text]).tolist()


@given(st.text())
def test_composed_and_decomposed_text_have_the_same_tokens(text):
    assert words(unicodedata.normalize("NFD", text)) == words(unicodedata.normalize("NFC", text))


@given(st.lists(any_text, min_size=1, max_size=4), st.data())
def test_selecting_and_joining_equal_tokenising_those_texts(texts, data):
    rows = data.draw(st.lists(st.integers(0, len(texts) - 1)))
    made = tokenise(texts).select(np.array(rows, int)).followed_by(tokenise(texts))
    wanted = tokenise([texts[row] for row in rows] + texts)
    assert made.bounds.tolist() == wanted.bounds.tolist()
    assert [made.word(token) for token in range(len(made.keys))] == [
        wanted.word(token) for token in range(len(wanted.keys))
    ]


@pytest.mark.parametrize(("piece", "tokens"), [("a.", 2), ("🎉", 2), ("#a", 1), ("@", 0), ("x", 0)])
def test_a_million_repeats_finish(piece, tokens):
    """Work that grew with the square of the length would not."""
    assert abs(len(tokenise([piece * 1_000_000]).keys) - tokens * 1_000_000) <= 2


@given(
    st.lists(st.text(st.characters() | st.sampled_from(". e\u0301…\u1100\u1161가か\u3099\ufe0f")))
)
def test_texts_are_left_alone_only_where_normalising_would_change_nothing(texts):
    found = [
        text.replace("…", "...").replace("\xa0", " ") for text in Texts.encode(texts).normalised()
    ]
    assert found == [unicodedata.normalize("NFKC", text) for text in texts]


MARKS = "\u0301\u0316\u0308\u0344\u0f73\uff9e\U0001e944"


@given(st.text("eǖかᄀ", max_size=2), st.text(MARKS + " ¨™😍\u0cc6\u0cd5", min_size=1), st.text())
def test_a_heap_of_marks_has_its_usual_normal_form(before, marks, after):
    text = before + marks * (1 + 250 // len(marks)) + after
    assert normalise([text]) == [unicodedata.normalize("NFKC", text)]


def test_a_million_marks_out_of_order_finish():
    [text] = normalise(["a" + MARKS * 150_000])
    assert unicodedata.is_normalized("NFD", text[1:])
