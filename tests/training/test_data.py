"""Labelled data, as people have it."""

import gzip
import io
import json
import os
import sys
import zipfile

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from streamjury.errors import DataError, SettingsError
from streamjury.intake.tables import workbooks
from streamjury.intake.tables.safe_csv import write_csv
from streamjury_training.data import Columns, Examples, read_labelled, read_unlabelled

EXPECTED = Examples(['Qué día, "señor"', "año; más allá está él"], ["NONE", "007"])
ROWS = [list(row) for row in zip(*EXPECTED, strict=True)]
RECORDS = [{"text": text, "label": label} for text, label in ROWS]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
TABLE = 'text,label\n"Qué día, ""señor""",NONE\naño; más allá está él,007\n'
TABS = "".join(f"{text}\t{label}\n" for text, label in [["text", "label"], *ROWS])
TASS = """<?xml version="1.0" encoding="ISO-8859-1"?>
<tweets>
 <tweet><tweetid>1</tweetid><content><![CDATA[Qué día, "señor"]]></content><sentiments>
  <polarity><entity>día</entity><value>P</value></polarity>
  <polarity><value>NONE</value><type>AGREEMENT</type></polarity></sentiments></tweet>
 <tweet><content>año; más allá está él</content>
  <sentiment><polarity><value>007</value></polarity></sentiment></tweet>
</tweets>"""


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def parquet(records):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), saved := io.BytesIO())
    return saved.getvalue()


def as_json(value):
    return json.dumps(value, indent=1)


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(name, content, kind="tweets", **columns):
        path = tmp_path.joinpath(name).relative_to(tmp_path)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_labelled(kind, [path], Columns(**columns))

    return read


SAME = {
    "a.jsonl": LINES,
    "a.jsonl.gz": gzip.compress(LINES.encode()),
    "blank lines.jsonl": ("\n" + LINES).replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "utf-16.jsonl": LINES.replace('"text"', '"Text "').encode("utf-16"),
    "no text.jsonl": LINES + '{"text": " ", "label": "P"}',
    "list of one.jsonl": LINES.replace('"007"', '["007"]'),
    "lines.json": LINES,
    "array.json": as_json(RECORDS),
    "array.jsonl": as_json(RECORDS),
    "jq.json": "\n".join(map(as_json, RECORDS)),
    "wrapped.json": as_json({"version": 2, "data": RECORDS}),
    "lists.json": as_json({"text": EXPECTED.texts, "label": EXPECTED.labels}),
    "split.json": as_json({"columns": ["text", "label"], "data": ROWS}),
    "pandas.json": as_json(
        {"text": dict(enumerate(EXPECTED.texts)), "label": {"1": "007", "0": "NONE"}}
    ),
    "a.csv": TABLE,
    "a.csv.gz": gzip.compress(TABLE.encode()),
    "title.CSV": ("Survey, 2026\n\n" + TABLE.replace("text,", " TEXT ,") + ",\n").encode("utf-16"),
    "likely title.csv": "Reviews,\n" + TABLE.replace("text,label", "Review,Sentiment"),
    "two words.csv": TABLE.replace("text,label", "reviewText,airline_sentiment"),
    "feedback.csv": TABLE.replace("text,label", "Customer feedback,Topic"),
    "joined.csv": TABLE.replace("\naño", "\ntext,label\naño"),
    "windows.csv": TABLE.encode("cp1252"),
    "semicolons.csv": 'Label;Text\r\nNONE;"Qué día, ""señor"""\r\n007;"año; más allá está él"',
    "a.tsv": TABS,
    "unicode text.txt": TABS.replace(ROWS[0][0], '"Qué día, ""señor"""').encode("utf-16"),
    "a.train": "".join(f"__label__{label} {text}\n\n" for text, label in ROWS),
    "label last.txt": "".join(f"{text}\t__label__{label}\n" for text, label in ROWS),
    "a.xml": TASS.encode("latin-1"),
    "a.parquet": parquet(RECORDS),
    "a.xlsx": workbook(notes=[["Read me"]], data=[["Survey"], [], ["Tweet", "Class"], *ROWS]),
    "workbook.csv": workbook(data=[[None, "text", "label"], *([None, *row] for row in ROWS)]),
}


@pytest.mark.parametrize("name", SAME)
def test_a_file_as_people_save_it_gives_the_same_rows(read, name):
    assert read(name, SAME[name]) == EXPECTED


FAULTS = {
    "cut.jsonl": (LINES + '{"text": "cut', "line 3 is not a JSON object"),
    "words.jsonl": ('{"words": "a", "label": "P"}', "no text column.*'words'.*--text-column"),
    "null.jsonl": ('{"text": "a", "label": null}', "1 row with no label.*null.jsonl, line 1"),
    "two.jsonl": ('{"text": "a", "label": ["P", "N"]}', "give each row one label"),
    "two.txt": ("__label__P a\n__label__P __label__N b", "line 2 has the labels"),
    "empty.jsonl": ("\n", "no row with a text and a label"),
    "cut.json": (as_json(RECORDS)[:-9], "not valid JSON.*line 8"),
    "empty.csv": ("", "no row with a text and a label"),
    "stars.csv": ("body;stars\na;5", "no label column; its columns are 'body', 'stars'.*--label"),
    "either.csv": ("tweet,comment,label\na,b,P", "2 columns that may hold the text"),
    "twice.csv": ("text,label,text\na,P,b", "two columns named 'text'"),
    "comma.csv": ("text,label\na,P\nwell, well,N", "line 3: it has 3 cells"),
    "quote.csv": ('text,label\n"open,P\nb,N', "line 2: unexpected end"),
    "cut.xml": (TASS[:-30].encode("latin-1"), "not well-formed"),
    "feed.xml": ("<rss/>", "no <tweet>"),
    "cut.parquet": (SAME["a.parquet"][:-20], "damaged"),
    "cut.xlsx": (SAME["a.xlsx"][:-200], "damaged"),
    "page.xls": ("<html><table>", "not the .xls file"),
    "far.xlsx": (workbook(a=[["text", "label"], *[[]] * 2000, {"XFD": "stray"}]), "stray cell"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_with_its_place(read, name):
    content, message = FAULTS[name]
    with pytest.raises(DataError, match=f"^{name}.*{message}"):
        read(name, content)


def test_columns_are_named_or_numbered(read):
    assert read("a.csv", TABLE.replace("text,label", "A b,c"), text="a B", label="c") == EXPECTED
    assert read("a.csv", TABLE, text="1", label="2") == EXPECTED
    assert read("headless.tsv", TABS.partition("\n")[2], text="1", label="2") == EXPECTED
    nested = as_json([{"post": record} for record in RECORDS])
    assert read("a.json", nested, text="post.text", label="post.label") == EXPECTED


def test_of_two_likely_sheets_one_must_be_named(read):
    content = workbook(train=[["text", "label"], *ROWS], test=[["id", "text", "label"], [1, 2, 3]])
    with pytest.raises(DataError, match=r"\['train', 'test'\].*--sheet"):
        read("a.xlsx", content)
    assert read("a.xlsx", content, sheet="Train") == EXPECTED
    assert read("a.xlsx", content, sheet="test") == Examples(["2"], ["3"])


def test_each_row_knows_its_place_and_those_left_out_are_counted(read):
    examples = read("a.csv", 'Title\ntext,label\n"two\nlines",NA\n\n,P\nunjudged\nlast,null\n')
    assert examples == Examples(["two\nlines", "last"], ["NA", "null"])
    assert [examples.place(0), examples.select([1]).place(0)] == ["a.csv, line 3", "a.csv, line 8"]
    assert list(map(str, examples.left_out)) == [
        "Left out 1 row with no text. First: a.csv, line 6",
        "Left out 1 row with no label. First: a.csv, line 7",
    ]
    sheet = workbook(a=[[], [], [None, "text", "label"], [], [None, "fine", "P"]])
    assert read("a.xlsx", sheet).place(0) == "a.xlsx, row 5"


def test_what_classify_wrote_is_read_without_its_guards(read):
    write_csv(written := io.BytesIO(), ["text", "label"], [["@jo thanks", "+"], ["'tis", "-"]])
    assert read("a.csv", written.getvalue()) == Examples(["@jo thanks", "'tis"], ["+", "-"])


def test_stray_quotes_in_unquoted_tsv_join_no_rows(read):
    texts = ['"Never', '"so" they say', 'the end"']
    table = "text\tlabel\n" + "".join(f"{text}\tP\n" for text in texts)
    assert read("a.tsv", table).texts == read("a.tsv", table + "3 rows in all").texts == texts
    assert read("a.tsv", 'label\ttext\nP\t"a\nlong\none"').texts == ["a\nlong\none"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("¿Qué pasó con el tren de la mañana?", "cp1252"),
        ("buen año", "cp1252"),
        ("it’s £5", "cp1252"),
        ("Dzień dobry! Zażółć gęślą jaźń w świetny dzień", "cp1250"),
        ("Сегодня был очень хороший день", "cp1251"),
        ("今日はとても良い天気ですね", "cp932"),
    ],
)
def test_an_encoding_is_found_however_late_it_shows(read, text, encoding):
    table = "text;label\r\n" + "plain;P\r\n" * 9000 + f"{text};P\r\n"
    assert read("a.csv", table.encode(encoding)).texts[-1] == text


def test_half_an_emoji_does_not_spoil_the_other_rows(read):
    assert read("a.csv", TABLE.encode() + b"cut \xf0\x9f,P").texts == [
        *EXPECTED.texts,
        "cut \ufffd",
    ]


def test_a_workbook_that_unpacks_to_too_much_is_refused(read, monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_UNPACKED_BYTES", 1 << 20)
    with zipfile.ZipFile(packed := io.BytesIO(SAME["a.xlsx"]), "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/more.xml", b" " * (2 << 20))
    with pytest.raises(DataError, match="unpacks to over 1 MiB"):
        read("a.xlsx", packed.getvalue())


def test_without_pyarrow_the_install_command_is_given(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(SettingsError, match=r"pip install .*\[parquet\]"):
        read("a.parquet", SAME["a.parquet"])


def test_a_pipe_is_read_once(tmp_path):
    reading, writing = os.pipe()
    with os.fdopen(reading), os.fdopen(writing, "w", encoding="utf-8") as pipe:
        pipe.write(LINES)
        pipe.close()
        assert read_labelled("tweets", [tmp_path / f"/dev/fd/{reading}"]) == EXPECTED


def test_a_document_is_read_as_the_worker_reads_it(read):
    rows = '{"text": "<a><b>hi</b></a>", "label": 1}\n{"text": {"a": {"b": "hi"}}, "label": 2}'
    texts, labels = read("a.jsonl", rows, "documents")
    assert [text.replace("\x1f", "@").split(" ")[0] for text in texts] == ["@a", "@a"]
    assert labels == ["1", "2"]


@pytest.mark.parametrize("kind", ["tweets", "documents"])
def test_a_folder_for_each_label(tmp_path, kind):
    files = {"007/a.txt": b"bond", "NA/2026/b": b"deep", "NA/c.txt": b" ", "README": b"about"}
    for name, content in (files | {"NA/.DS_Store": b"junk", ".git/HEAD": b"junk"}).items():
        (tmp_path / "train" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "train" / name).write_bytes(content)
    examples = read_labelled(kind, [tmp_path / "train"])
    assert examples == Examples(["bond", "deep"], ["007", "NA"])
    assert examples.place(1) == str(tmp_path / "train/NA/2026/b")
    assert [finding.message for finding in examples.left_out] == [
        "Left out 1 file with no label.",
        "Left out 1 file with no text.",
    ]
    with pytest.raises(DataError, match="one for each label"):
        read_labelled(kind, [tmp_path])


def test_unlabelled_texts_are_lines_or_json_or_a_table(tmp_path):
    (tmp_path / "a.txt").write_text('plain words\n\n{"text": "in JSON"}\n')
    (tmp_path / "b.csv").write_text("id,tweet\n1,in a table")
    texts = read_unlabelled("tweets", [tmp_path / "a.txt", tmp_path / "b.csv"])
    assert texts == ["plain words", "in JSON", "in a table"]
