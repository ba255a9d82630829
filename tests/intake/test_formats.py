import gc
import gzip
import json
import random
import tracemalloc

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intake.files import docx, pdf, read, zipped
from streamjury.intake import Fields, Limits
from streamjury.intake.html_text import html_text
from streamjury.intake.readings import Content, Notice, Refusal
from streamjury.text.marks import FIELD

PROSE = "El niño pidió un café en la estación, y después se marchó a la reunión."
RUN = "<w:r><w:t>{}</w:t></w:r>".format


def shown(reading):
    return reading.extras["format"], reading.text.replace(FIELD, "§").strip()


@pytest.mark.parametrize(
    ("value", "format", "text"),
    [
        ({"a b": {"c": ["x", 2, True, None]}, "d": None}, "json", "§a_b §c x 2 true §d"),
        ('{"a": "x"}\r\n\r\n{"a": "y"}\n', "json", "§a x §a y"),
        ('\n {"a": "x \\ud83d", "b": NaN}', "json", "§a x \ufffd §b nan"),
        ('"just a string"', "json", "just a string"),
        ('<n:a xmlns:n="u" n:k="v">x<b>y</b>z<!--no-->z<?no?></n:a>', "xml", "§a x §b y zz §k v"),
        ('\n<?xml version="1.0"?><a><![CDATA[1 < 2]]></a>', "xml", "§a 1 < 2"),
        ("<item>&lt;p&gt;a &amp;amp; b&lt;/p&gt;</item>", "xml", "§item a & b"),
        ('<!DOCTYPE a SYSTEM "a.dtd" [<!ENTITY c "Co">]><a>t&eacute; &c;</a>', "xml", "§a té Co"),
        ("<!doctype html><title>T</title><script>no</script><p>a<b>b</b><p>c", "html", "T\nab\nc"),
        ('<?xml version="1.0"?><html><td>a</td><td>b</td></html>', "html", "a\nb"),
        ("<p>one</p>", "html", "one"),
        ("<b>one</b> two&nbsp;three", "html", "one two three"),
        pytest.param("<html>" + "<font>" * 5000 + "deep", "html", "deep", id="unclosed"),
        ("one\r\ntwo", "text", "one\ntwo"),
        pytest.param(gzip.compress(b'{"a": "x"}', mtime=0), "json", "§a x", id="gzip"),
        pytest.param(gzip.compress(pdf("words"), mtime=0), "pdf", "words", id="gzipped pdf"),
    ],
)  # fmt: skip
def test_format_and_text(document, value, format, text):
    reading = document(value)
    assert shown(reading) == (format, text)
    assert reading.extras.keys() == {"format"}


@pytest.mark.parametrize(
    "text",
    ["<ACME> 4TH QTR NET", "<P> BUYS <ACME INC>", "<jo@example.org> wrote:", "<3 this",
     "[1] A note", "[Draft] Minutes", "{name} is due", "12 monkeys", "3 4 5", "Reuter\x03",
     "a\x02\x02\x02\x02\x02b", "\x1b[31mred\x1b[0m", "It starts with %PDF-1.4 always",
     "odd ~{<:Ky~} signs"],
)  # fmt: skip
def test_prose_is_text(document, text):
    assert shown(document(text)) == ("text", text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "iso-8859-1"])
@pytest.mark.parametrize(
    "form",
    ["TEXT", '{"a": "TEXT"}', '{"a": "TEXT"}\n{"b": 1}', "<a>TEXT</a>", "<html><p>TEXT</html>",
     '<?xml version="1.0" encoding="NAME"?><a>TEXT</a>',
     '<?xml version="1.0" encoding="UTF-8"?><a>TEXT</a>'],
)  # fmt: skip
def test_the_encoding_makes_no_difference(document, form, encoding):
    text = form.replace("TEXT", PROSE)
    expected = document(text.replace("NAME", "utf-8"))
    assert PROSE in expected.text
    assert (
        document(text.replace("NAME", encoding.removesuffix("-sig")).encode(encoding)) == expected
    )


def test_decoded_text_is_not_decoded_again(documents):
    (reading,) = documents.read_texts(['<?xml version="1.0" encoding="ISO-8859-1"?><a>é €</a>'])
    assert shown(reading) == ("xml", "§a é €")


def test_docx_body_is_found_among_parts_of_like_names(document):
    parts = {"word/documenttasks/a.xml": "<t>task</t>", "word/document2.xml": "<t>body</t>"}
    assert shown(document(zipped(parts))) == ("docx", "body")


def test_docx(document):
    body = (
        f"<w:p>{RUN('Sol')}{RUN('ar')}<w:r><w:tab/></w:r>{RUN('power')}"
        "<w:del><w:r><w:delText>gone</w:delText></w:r></w:del></w:p>"
        f"<w:tbl><w:tr><w:tc><w:p>{RUN('cell')}</w:p></w:tc></w:tr></w:tbl>"
    )
    file = docx(body, footnotes=f"<w:p>{RUN('note')}</w:p>")
    assert shown(document(file)) == ("docx", "Solar power\ncell\nnote")


REFUSED = {
    "empty": [b"", " \n", "{}", '{"a": [""]}', "<a><b/></a>", "<html></html>", docx("<w:p/>")],
    "corrupt": [
        '{"a": "cut', '[{"a": 1},', '["a", "b', "[1, 2, 3", '{"a": 1}\n{"a"', '{"a": 1,}',
        '<?xml version="1.0"?><a>cut', "<a1><b>x</b><c>cut", '<doc k="v">cut', "<doc>a & b</doc>",
        gzip.compress(b"words " * 99)[:-9], docx(RUN("x"))[:-30], docx("<w:p>"),
    ],
    "unknown_format": [
        b"\x89PNG\r\n\x1a\n", b"{\\rtf1 words}", bytes(100), random.Random(0).randbytes(2000),
        zipped({"a.txt": "words"}), gzip.compress(gzip.compress(b"words")),
    ],
    "encrypted": [b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")],
    "too_deep": [
        start * depth + "1" + end * depth
        for start, end in [("[", "]"), ('{"a":', "}"), ("<x>", "</x>")]
        for depth in (201, 20_000)
    ],
}  # fmt: skip


@pytest.mark.parametrize("reason", REFUSED)
def test_refusals(document, reason):
    readings = [document(value) for value in REFUSED[reason]]
    assert [getattr(each, "reason", each) for each in readings] == [reason] * len(readings)


def test_nesting_at_the_limit_is_read(document):
    assert shown(document("[" * 200 + "1" + "]" * 200)) == ("json", "1")
    assert document("<x>" * 200 + "1" + "</x>" * 200).text.count(FIELD) == 200


def test_a_tombstone_is_a_notice(document):
    assert document(None) == Notice("tombstone")


@pytest.mark.parametrize(
    ("value", "limit"),
    [
        (b"word " * 300, "document_bytes"),
        (gzip.compress(b"word " * 300), "unpacked_bytes"),
        (docx(RUN("word " * 300)), "unpacked_bytes"),
    ],
    ids=["text", "gzip", "docx"],
)
def test_size_limits_name_their_setting(value, limit):
    refusal = read("documents", value, limits=Limits(**{limit: 1000}))
    assert refusal.reason == "too_large"
    assert f"limits.{limit}" in refusal.detail


@pytest.mark.parametrize(
    "doctype",
    [
        '[<!ENTITY e SYSTEM "{0}/secret">]',
        'SYSTEM "{0}/dtd"',
        '[<!ENTITY % p SYSTEM "{0}/dtd">%p;]',
    ],
)
def test_xml_loads_no_outside_entity(document, tmp_path, doctype):
    (tmp_path / "secret").write_text("swordfish")
    (tmp_path / "dtd").write_text('<!ENTITY e "swordfish">')
    reading = document(f"<!DOCTYPE a {doctype.format(tmp_path.as_uri())}><a>open &e;</a>")
    assert "open" in reading.text
    assert "swordfish" not in reading.text


def test_xml_entities_cannot_multiply(document):
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    wide = f'<!DOCTYPE a [<!ENTITY e "{"ha " * 9000}">]><a>{"&e;" * 9000}</a>'
    assert document(f'<!DOCTYPE a [<!ENTITY e0 "ha">{nested}]><a>&e9;</a>').reason == "too_large"
    assert document(wide).reason == "too_large"


@pytest.mark.parametrize(
    ("value", "marks"),
    [
        (f"a {FIELD}b c", 0),
        ({f"a{FIELD}b": f"c {FIELD}d e"}, 1),
        ("<html>a &#31;b c</html>", 0),
        ("<a>&lt;p&gt;a &amp;#31;b c&lt;/p&gt;</a>", 1),
    ],
)
def test_a_document_cannot_forge_a_field(document, value, marks):
    assert document(value).text.count(FIELD) == marks


def test_a_mapping_applies_to_a_json_document():
    fields = Fields(text="body", id="key", keep=("by", "format"))
    value = {"key": 7, "by": "Ann", "format": "A4", "body": {"title": "Tax"}}
    expected = Content(f"{FIELD}title Tax ", "7", None, {"by": "Ann", "format": "json"})
    assert read("documents", value, fields=fields) == expected
    assert read("documents", {"key": 7}, fields=fields).reason == "no_text"


@given(st.dictionaries(st.text(max_size=5), st.text() | st.integers() | st.floats(), max_size=4))
def test_json_reads_alike_however_it_is_written(documents, document, value):
    expected = repr(document(value))
    assert repr(document(json.dumps(value, ensure_ascii=False, indent=2))) == expected
    assert repr(documents.read_texts([json.dumps(value)])[0]) == expected


@given(
    st.sampled_from(
        [b'{"a": ["b", 1]}', b'<?xml version="1.0"?><a k="v">b</a>', b"<html><p>a</p>",
         b"some words", pdf("words"), docx(RUN("words")), gzip.compress(b"words", mtime=0)]
    ),
    st.integers(0, 999),
    st.binary(max_size=4),
)  # fmt: skip
def test_damage_gives_text_or_a_known_refusal(document, whole, place, damage):
    place %= len(whole)
    reading = document(whole[:place] + damage + whole[place + 2 :])
    if isinstance(reading, Refusal):
        assert reading.reason != "crashed"
    else:
        assert orjson.loads(orjson.dumps(reading))["text"].strip()


@pytest.mark.parametrize("count", [3, 300_000])
def test_any_number_of_attributes_is_read_in_order(document, count):
    """Work that grew with the square of the count would pass the limit on time."""
    attributes = "".join(f' n:a{at}="{at} &amp;"' for at in range(count))
    _, text = shown(document(f'<r xmlns:n="u"{attributes}/>'))
    assert text.startswith("§r §a0 0 & §a1 1 & §a2 2 &")
    assert text.endswith(f"§a{count - 1} {count - 1} &")


def test_a_page_s_text_is_freed_without_the_garbage_collector():
    page = f"<p>{'word ' * 20_000}</p>"
    gc.disable()
    tracemalloc.start()
    try:
        for _ in range(10):
            html_text(page)
        assert tracemalloc.get_traced_memory()[0] < len(page)
    finally:
        tracemalloc.stop()
        gc.enable()
