"""The kernels may leave a message to the parsers, but must never read one differently."""

import json
import random
from functools import cache
from itertools import product

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamjury.intake import Fields, IntakeOptions, Limits, open_reader
from streamjury.intake.columns import Messages, as_tag, from_fields
from streamjury.intake.mapping import primary_language
from streamjury.intake.readings import Content, RawMessage
from streamjury.packed import Packed

BITS = [
    *'a Z"\\/\n\t\x00\x1f#`[{\u00a0\u2003\ufeffé日😀\ud83d',
    "null",
    "en",
    "ES-mx",
    "hi there",
    "GIF89a",
    "%PDF-",
    "7",
]
TEXTS = st.lists(st.sampled_from(BITS), max_size=4).map("".join)
NAMES = st.sampled_from(["text", "id", "lang", "body", "id_str", "streamjury_envelope"]) | TEXTS
NUMBERS = st.integers(-(2**70), 2**70) | st.floats() | st.decimals(-9, 9, places=5).map(float)
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=6,
)
POSTS = st.fixed_dictionaries(
    {"text": TEXTS.map("x".__add__) | VALUES},
    optional=dict.fromkeys(["id", "lang", "body", "k"], TEXTS | VALUES),
)


XML_BITS = [
    "",
    " ",
    "word",
    "é\u00a0",
    "&amp;&apos;",
    "&lt; 5",
    "&lt;/p&gt;",
    "&#233;&#x1F600;",
    ">",
]
XML_TEXTS = st.lists(st.sampled_from([*XML_BITS, *XML_BITS, "<!--a-->", "&nbsp;"]), max_size=3).map(
    "".join
)
XML_NAMES = st.sampled_from(
    ["a", "Título", "n:b", "p", "xmlnsx", "XMLNS", "xml:lang", "xml:id", "m:b", "Html"]
)


@st.composite
def elements(draw, depth=0):
    name = draw(XML_NAMES)
    pairs = draw(st.dictionaries(XML_NAMES | st.just("xmlns"), XML_TEXTS, max_size=2))
    tag = name + " xmlns:n='u'" + "".join(f' {key}="{value}"' for key, value in pairs.items())
    inside = draw(st.lists(XML_TEXTS | elements(depth + 1) if depth < 2 else XML_TEXTS, max_size=3))
    return f"<{tag}>{''.join(inside)}</{name}>" if inside else f"<{tag}/>"


DECLARATIONS = [
    "",
    "<?xml version='1.0'?>",
    '<?xml version="1.0" standalone="no" ?> ',
    *(f'<?xml version="1.0" encoding="{it}"?>\n' for it in ("UTF-8", "ISO-8859-1")),
]
XML = st.tuples(st.sampled_from(DECLARATIONS), elements()).map("".join)


@st.composite
def messages(draw, others=TEXTS):
    """JSON in several styles, or other text, with now and then a byte changed, added or dropped."""
    style = {"ensure_ascii": draw(st.booleans()), "indent": draw(st.sampled_from([None, 1]))}
    text = draw(others | (POSTS | VALUES).map(lambda value: json.dumps(value, **style)))
    raw = text.encode(errors="surrogatepass")
    if draw(st.booleans()):
        at = draw(st.integers(0, len(raw)))
        byte = draw(
            st.sampled_from([b"", *(bytes([it]) for it in b',:]}"0-.e <&/\\u\xc0\xed\xf4\x80')])
        )
        raw = raw[:at] + byte + raw[at + draw(st.integers(0, 1)) :]
    return raw


def skimmed(reader, values):
    """Each value that the kernel took, as it read it and as the parsers do."""
    batch = Messages(Packed.of(values))
    quick, slow = reader.skim(batch), reader.read(batch)
    for row, text in enumerate(quick.texts):
        if text is not None:
            id = quick.ids[row] and orjson.loads(b'"%b"' % quick.ids[row])
            lang = primary_language(as_tag(int(quick.langs[row])))
            yield Content(text, id, lang, from_fields(quick.extras[row]) or None), slow[row]


@cache
def tweet_reader(fields):
    return open_reader("tweets", IntakeOptions(fields))


@settings(max_examples=400)
@given(
    st.lists(messages() | st.none(), max_size=4), st.sampled_from([Fields(), Fields("body", "k")])
)
def test_tweets(values, fields):
    for quick, slow in skimmed(tweet_reader(fields), values):
        assert quick == slow


MAPPINGS = [
    Fields(),
    Fields(keep=("text", "data.id", "truncated", "data.id")),
    Fields("data.text", "data.id", "lang", keep=("id_str",)),
    Fields(id="data.id"),
]
POST_NAMES = [
    *["text", "id", "id_str", "lang"] * 5,
    *["data", "retweeted_status", "extended_tweet", "note_tweet", "referenced_tweets"] * 2,
    *["full_text", "conversation_id", "truncated", "$type", "data.text", "note_tweet.text"],
    "t\\u0065xt",
]
POST_VALUES = [
    *['"es"', '"en-GB"', '"a&b"', '"c"'] * 3,
    *[
        '""',
        '" "',
        '"&amp;lt; &gt;&lt &amp;"',
        '"\\u0026lt;\\/"',
        "0",
        "7",
        "-7",
        "9" * 19,
        "9" * 20,
    ],
    *["null", "true", '["es"]', '[{"type":"quoted"},{"type":"retweeted","id":"1"}]'],
    *(
        f'[{{"type":"{it}","id":"1","text":"other"}}]'
        for it in ("retweeted", "r\\u0065tweeted", "")
    ),
]


def made_up_post(chance, depth=0):
    def value(name):
        nested = name in ("data", "retweeted_status", "extended_tweet", "note_tweet")
        if depth < 3 and chance.random() < (0.8 if nested else 0.02):
            return made_up_post(chance, depth + 1)
        return chance.choice(POST_VALUES[-4:] if name[:3] == "ref" else POST_VALUES)

    return as_object((name, value(name)) for name in chance.choices(POST_NAMES, k=4))


@pytest.mark.parametrize("fields", MAPPINGS)
def test_nested_tweets(fields):
    chance = random.Random(0)
    pairs = list(
        skimmed(tweet_reader(fields), [made_up_post(chance).encode() for _ in range(30_000)])
    )
    assert len(pairs) > 200
    assert [quick for quick, _ in pairs] == [slow for _, slow in pairs]


def altered(post, owners, names, values):
    """A post, then with each of its values in turn replaced, dropped, or joined by another."""
    yield orjson.dumps(post)
    for owner in owners:
        before = dict(owner)
        for name, value in product([*before, *names], [..., *values]):
            owner[name] = value
            if value is ...:
                del owner[name]
            yield orjson.dumps(post)
            owner.clear()
            owner.update(before)


def test_bluesky_s_events():
    record = {"text": "a &amp; b", "langs": ["es", "en"]}
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "3k"}
    commit["record"], post = record, {"did": "did:plc:a", "commit": commit}
    values = [None, "", " ", "delete", "é\n", 7, [], [None, "en"], ["de"], {"text": "c"}]
    events = altered(post, (post, commit, record), ["text", "data", "id_str", "$type"], values)
    pairs = list(skimmed(tweet_reader(Fields()), events))
    assert pairs[0][0] == Content("a &amp; b", "at://did:plc:a/app.bsky.feed.post/3k", "es")
    assert [quick for quick, _ in pairs] == [slow for _, slow in pairs]


@pytest.mark.parametrize("fields", [Fields(), Fields(keep=("content", "account.id"))])
@pytest.mark.parametrize("boost", [False, True])
def test_mastodon_s_statuses(fields, boost):
    status = {"id": "1", "spoiler_text": "Trams ", "content": "<p>a &amp; b</p>", "reblog": None}
    status |= {"language": "es", "account": {"id": "7"}}
    post = status | {"content": "", "language": None, "reblog": status} if boost else status
    names = ["text", "data", "id_str", "$type", "did", "record", "event", "payload", "stream"]
    values = [None, "", " ", " a", "<p>c</p>", "delete", "app.bsky.feed.post", 7, [], {}]
    values += [{"text": "c"}, {"spoiler_text": "", "content": "<p>d</p>"}]
    pairs = list(skimmed(tweet_reader(fields), altered(post, (post, status), names, values)))
    assert (pairs[0][0].text, pairs[0][0].id, pairs[0][0].lang) == ("Trams \na & b", "1", "es")
    assert [quick for quick, _ in pairs] == [slow for _, slow in pairs]


USUAL_HTML = [
    *["</p><p>", "<br>", "<br />", "<span>", "</span>", '<a href="x>y" rel="">', "</a>", " ", "a"],
    *["&amp;", "&lt;", "&gt;", "&quot;", "&#34;", "&apos;", "&#39;", "&#x27;", "amp;"],
    *[">", '"', "\n", "\r", "\t", "\x7f"],
    *"é…😀\x80\x85\xa0\u1680\u2003\u200b\u2028\u3000\ufeff\ufffe\uffff",
]
OTHER_HTML = [
    *["<p>", "</p>", "<", "&", "&amp", "&nbsp;", "<a", "<abbr>", "<article>", "<a/>", "<P>", "<b>"],
    *["<a href='>'>", '<a b=c="d>e">', '<a ="b>c">', '<a b="c', "<script>", "<!--", "</br>", "\0"],
]


def test_mastodon_s_html():
    chance = random.Random(0)
    contents = (
        chance.choice(["<p>{}</p>", "<p>{}</p>", "<p>{}", "{}"]).format(
            "".join(chance.choices(USUAL_HTML * 4 + OTHER_HTML, k=8))
        )
        for _ in range(30_000)
    )
    statuses = [orjson.dumps({"spoiler_text": "", "content": it}) for it in contents]
    pairs = list(skimmed(tweet_reader(Fields()), statuses))
    assert len(pairs) > 5000
    assert [quick for quick, _ in pairs] == [slow for _, slow in pairs]


@pytest.fixture(scope="module")
def shallow():
    reader = open_reader("documents", IntakeOptions(limits=Limits(depth=2)))
    yield reader
    reader.close()


@settings(max_examples=400)
@given(st.lists(messages(TEXTS | XML) | XML.map(str.encode), max_size=4))
def test_documents(shallow, values):
    for quick, slow in skimmed(shallow, values):
        assert (quick.text.split(), quick.extras) == (slow.text.split(), slow.extras)


def test_damaged_xml_among_sound_xml(documents):
    sound = b"<?xml version='1.0'?><a xmlns:n='u' xmlns='v'><n:b c='d'>e &amp; f</n:b><g/></a>\n"
    damaged = [
        sound[:at] + piece + sound[at + dropped :]
        for at in range(len(sound))
        for piece in (b"", b"<", b">", b"/", b"'", b"x", b"\1", b"<a>", b"</a>", b"<a/>", b"]]>")
        for dropped in (0, 1)
    ]
    pairs = list(skimmed(documents, [it for one in damaged for it in (one, sound)]))
    assert len(damaged) < len(pairs) < 1.5 * len(damaged)
    for quick, slow in pairs:
        assert (quick.text.split(), quick.extras) == (slow.text.split(), slow.extras)


@given(st.from_regex(r"-?[0-9]{1,20}(\.0{0,6}[0-9]{0,17})?", fullmatch=True))
def test_numbers(shallow, number):
    for quick, slow in skimmed(shallow, [f"[{number}]".encode()]):
        assert quick.text == slow.text


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (
            "tweets",
            '{"id": 1790000000000000001, "text": "caf\\u00e9 \\ud83d\\ude00\\n", "lang": "es"}',
        ),
        ("tweets", '{"user": {"text": 1, "tags": [[], {}, -1.5]}, "text": "日本", "id": null}'),
        ("tweets", '{"id_str": "5", "text": "RT", "retweeted_status": {"full_text": "a &amp; b"}}'),
        (
            "tweets",
            '{"data": {"id": "5", "text": "hi", "referenced_tweets": [{"type": "quoted"}]}}',
        ),
        ("tweets", "@ana what a day 😀"),
        ("documents", '{"first name": "Ana", "t\\u00edtulo": [1.5, -2, true, null, {"": ""}]}\n'),
        ("documents", '<?xml version="1.0"?>\n<a b="c &amp; d"><e/>5 &lt; 6<f g="h">i</f></a>\n'),
        ("documents", '{"a": [{"a": 1, "": 2}, {"a": {"b": 3}, "b": 4}], "b": 5}'),
        ("documents", "Grants for solar power\r\nare up by 5% in Málaga.\n"),
    ],
)
def test_usual_messages_are_taken(kind, value):
    [(quick, slow)] = skimmed(open_reader(kind), [value.encode()])
    assert (quick.text.split(), quick.id) == (slow.text.split(), slow.id)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-32-le"])
def test_wide_xml_with_no_byte_order_mark_is_left_to_the_parsers(documents, encoding):
    value = f'<?xml version="1.0" encoding="{encoding[:6]}"?><a>café</a>'.encode(encoding)
    assert not list(skimmed(documents, [value]))
    assert documents.read([RawMessage(value)])[0].text.split()[1:] == ["café"]


def as_object(pairs):
    return "{" + ",".join(f'"{name}":{value}' for name, value in pairs) + "}"


def objects(values):
    names = st.sampled_from(["a", "\\u0061", "b", "c", ""])
    return st.lists(st.tuples(names, values), max_size=3).map(as_object)


@given(objects(st.recursive(st.sampled_from(['"x"', "1", "null"]), objects, max_leaves=4)))
def test_a_name_that_an_object_has_twice(documents, value):
    for quick, slow in skimmed(documents, [value.encode()]):
        assert quick.text == slow.text


def test_a_field_with_a_backslash_is_not_taken_for_any_escaped_name():
    reader = open_reader("tweets", IntakeOptions(Fields("a\\b")))
    assert not list(skimmed(reader, [b'{"\\u00e9": "hi"}']))


def test_a_name_s_length_does_not_cancel_its_first_letter():
    value = orjson.dumps({"text": "hi", "!x" + "r" * 31: 1})
    [(quick, slow)] = skimmed(tweet_reader(Fields(keep=("X" + "r" * 31,))), [value])
    assert quick == slow
