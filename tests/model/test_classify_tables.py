"""`classify` on tables and folders, and the CSV that it writes."""

import csv
import io
import json
import os
from datetime import date
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from streamjury import StreamjuryError
from streamjury.cli import app
from streamjury.intake.tables import read_table
from streamjury.intake.tables.safe_csv import unguarded, write_csv

GOOD, BAD = "what a great day, really", "so bad"
RECORDS = [{"id": 7, "Review": GOOD}, {"id": 8, "Review": BAD}]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(app, ["classify", *arguments], catch_exceptions=False)


def verdicts(*arguments):
    return list(map(json.loads, run(*arguments).stdout.splitlines()))


def cells(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_every_format_gives_the_same_verdicts():
    Path("a.csv").write_text(f'id,Review\n7,"{GOOD}"\n8,{BAD}')
    Path("a.txt").write_text(f"id\ttext\n7\t{GOOD}\n8\t{BAD}", "utf-16")
    Path("a.json").write_text(json.dumps(RECORDS))
    Path("a.jsonl").write_text("\n".join(map(json.dumps, RECORDS)))
    Path("a.ft").write_text(f"__label__N {GOOD}\n__label__P {BAD}")
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(RECORDS), "a.parquet", row_group_size=1)
    book = openpyxl.Workbook()
    for row in [["id", "Review"], [7, GOOD], [8, BAD]]:
        book.active.append(row)
    book.save("a.xlsx")
    found = verdicts("tweets", ".")
    assert [verdict["label"] for verdict in found] == ["P", "N"] * 7
    assert len({verdict["confidence"] for verdict in found}) == 2
    assert {verdict["id"] for verdict in found} == {"7", "8", "a.ft:1", "a.ft:2"}


def test_tweets_that_look_a_little_like_a_header_are_tweets():
    Path("a.txt").write_text("great review, thanks\ncomment, please\ntext\nso bad")
    Path("b.jsonl").write_text('{"body": "a lone message gets the outcome of the worker"}')
    found = verdicts("tweets", "a.txt", "b.jsonl")
    assert [verdict.get("reason") for verdict in found] == [None] * 4 + ["no_text"]


def test_a_post_in_a_json_file_is_not_taken_for_the_array_inside_it():
    post = {"data": {"id": "5", "text": GOOD}, "matching_rules": [{"id": "1", "tag": "a"}]}
    Path("a.json").write_text(json.dumps(post, indent=1))
    assert [(it["id"], it["label"]) for it in verdicts("tweets", "a.json")] == [("5", "P")]


def test_a_piped_table_is_refused():
    reading, writing = os.pipe()
    os.write(writing, b"id;Text\n1;good")
    os.close(writing)
    with os.fdopen(reading), pytest.raises(StreamjuryError, match="cannot be piped"):
        run("tweets", f"/dev/fd/{reading}")


def test_the_input_comes_back_whole_with_its_verdicts():
    Path("a.csv").write_text('=A1;text;n;n;verdict\n007;"@jo so good\nreally";-1.5;-2+3;P\n8;;;;')
    run("tweets", "a.csv", "--out", "b.csv", "--explain")
    header, good, empty = cells(Path("b.csv").read_bytes())
    assert header[:8] == [
        "'=A1",
        "text",
        "n",
        "n",
        "verdict",
        "verdict_2",
        "confidence",
        "uncertain",
    ]
    assert good[:6] == ["007", "'@jo so good\nreally", "-1.5", "'-2+3", "P", "P"]
    named = dict(zip(header, good, strict=True))
    assert (named["score_P"], named["uncertain"]) == (named["confidence"], "no")
    assert "good" in named["evidence"]
    assert (len(empty), empty[0], empty[5], empty[-1][:6]) == (len(header), "8", "", "empty:")


def test_a_column_that_only_the_last_row_has_is_kept():
    lines = ['{"text": "fine"}'] * 2100 + ["plain", '{"text": "late", "tags": [1], "ok": true}']
    Path("a.jsonl").write_text("\n".join(lines))
    days = {"text": ["dated"], "day": [date(2026, 1, 2)], "at": pyarrow.array([1], "timestamp[ns]")}
    pyarrow.parquet.write_table(pyarrow.table(days), "b.parquet")
    rows = cells(run("tweets", "a.jsonl", "b.parquet", "--csv").stdout_bytes)
    assert [row[:5] for row in (rows[0], *rows[2101:])] == [
        ["text", "tags", "ok", "day", "at"],
        ["plain", "", "", "", ""],
        ["late", "[1]", "true", "", ""],
        ["dated", "", "", "2026-01-02", "1970-01-01 00:00:00.000000001"],
    ]


def test_no_file_is_lost_to_a_mistake():
    Path("a.csv").write_text("text,n\ngood,1\ntoo,many,cells")
    Path("b.csv").write_text("earlier")
    for out, message in [
        ("a.csv", "an input too"),
        ("b.csv", "line 3"),
        ("no/c.csv", "cannot write"),
    ]:
        with pytest.raises(StreamjuryError, match=message):
            run("tweets", "a.csv", "--out", out)
    assert {path.name: path.read_text()[:4] for path in Path().iterdir()} == {
        "a.csv": "text",
        "b.csv": "earl",
    }


def test_documents_come_from_folders_and_from_rows():
    Path("in/deep").mkdir(parents=True)
    for name in ["in/b.xml", "in/deep/a.xml", "in/.DS_Store"]:
        Path(name).write_text("<a>Medicare claims by hospital</a>")
    Path("a.csv").write_text("id,text\nrow,<a>Medicare claims by hospital</a>")
    found = verdicts("documents", "in", "a.csv", "--text-column", "text")
    assert [verdict["id"] for verdict in found] == ["in/b.xml", "in/deep/a.xml", "row"]
    assert len({verdict["confidence"] for verdict in found}) == 1
    whole = run("documents", "a.csv")
    assert (json.loads(whole.stdout)["id"], "--text-column" in whole.stderr) == ("a.csv", True)
    table = cells(run("documents", "in", "a.csv", "--csv").stdout_bytes)
    assert [row[:2] for row in table[::3]] == [["file", "id"], ["", "row"]]


CELLS = st.text('=+-@1.e a;,\t\n"ñ', max_size=6)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(CELLS, min_size=1, max_size=4))
def test_any_text_is_written_harmless_and_read_back(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    with path.open("wb") as file:
        write_csv(file, ["id", "text"], enumerate(texts))
    (rows,) = read_table(path)
    assert list(map(unguarded, rows.texts("text"))) == texts
    for cell in rows.texts("text"):
        if cell.lstrip().startswith(tuple("=+-@")):
            assert set(cell.strip()[1:].replace("e-", "").replace("e+", "")) <= set("1.,e")
            assert cell.lstrip()[0] in "+-"


def test_a_column_may_mix_numbers_with_what_needs_a_guard():
    column = [-1, -0.5, float("-inf"), float("nan"), None, True, "=1\ud83d", "-1\n"]
    write_csv(written := io.BytesIO(), ["@"], zip(column))
    expected = ['"\'@"', "-1", "-0.5", '"\'-inf"', '""', '""', '"true"', '"\'=1\ufffd"', '"\'-1\n"']
    assert written.getvalue().decode("utf-8-sig").split("\r\n") == [*expected, ""]
