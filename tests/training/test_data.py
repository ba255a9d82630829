import gzip

import pytest

from streamjury.errors import DataError
from streamjury_training.data import Examples, read_labelled, read_unlabelled

EXPECTED = Examples(['Qué día, "señor"', "año; más allá está él"], ["NONE", "007"])
LINES = (
    '{"text": "Qué día, \\"señor\\"", "label": "NONE"}\n'
    '{"text": "año; más allá está él", "label": "007"}\n'
)
TABLE = 'text,label\n"Qué día, ""señor""",NONE\naño; más allá está él,007\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", LINES.encode()),
        ("a.jsonl.gz", gzip.compress(LINES.encode())),
        ("a.jsonl", ("\n" + LINES).replace("\n", "\r\n\r\n").encode("utf-8-sig")),
        ("a.jsonl", LINES.replace('"text"', '"Text "').encode("utf-16")),
        ("a.jsonl", (LINES + '{"text": " ", "label": "P"}').encode()),
        ("a.csv", TABLE.encode()),
        (
            "a.CSV",
            ("Survey, 2026\n\n" + TABLE.replace("text,", " TEXT ,") + ",\n").encode("utf-16"),
        ),
        (
            "a.csv",
            'Label;Text\r\nNONE;"Qué día, ""señor"""\r\n007;"año; más allá está él"'.encode(),
        ),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_rows(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_labelled("tweets", [tmp_path / name]) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", LINES + '{"text": "cut', "line 3 is not a JSON object"),
        ("a.jsonl", '{"body": "a", "label": "P"}', r"line 1 has no field 'text'.*'body'"),
        ("a.jsonl", '{"text": "a", "label": null}', "line 1 has the label null"),
        ("a.jsonl", '{"text": "a", "label": ["P", "N"]}', "give each row one label"),
        ("a.jsonl", "\n", "no row with a text and a label"),
        ("a.csv", "", "no header"),
        ("a.csv", "body,label\na,P", "no header with a column named 'text'"),
        ("a.csv", "text,label\na,P\nwell, well,N", "line 3: it has 3 cells"),
        ("a.csv", 'text,label\n"open,P\nb,N', "line 2: unexpected end"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(DataError, match=message):
        read_labelled("tweets", [tmp_path / name])


def test_a_table_from_excel_on_windows_keeps_its_accents(tmp_path):
    texts = ["¿Qué pasó con el tren de la mañana?", "¡El niño está feliz con su cumpleaños!"]
    table = "text;label\r\n" + "".join(f"{text};P\r\n" for text in texts)
    (tmp_path / "a.csv").write_bytes(table.encode("cp1252"))
    assert read_labelled("tweets", [tmp_path / "a.csv"]).texts == texts


def test_a_document_is_read_as_the_worker_reads_it(tmp_path):
    rows = '{"text": "<a><b>hi</b></a>", "label": 1}\n{"text": {"a": {"b": "hi"}}, "label": 2}'
    (tmp_path / "a.jsonl").write_text(rows)
    texts, labels = read_labelled("documents", [tmp_path / "a.jsonl"])
    assert [text.replace("\x1f", "@").split(" ")[0] for text in texts] == ["@a", "@a"]
    assert labels == ["1", "2"]


def test_unlabelled_texts_are_lines_or_json(tmp_path):
    (tmp_path / "a.txt").write_text('plain words\n\n{"text": "in JSON"}\n')
    assert read_unlabelled("tweets", [tmp_path / "a.txt"]) == ["plain words", "in JSON"]
