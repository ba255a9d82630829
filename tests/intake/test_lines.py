import gzip
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streamjury.errors import DataError
from streamjury.intake import lines


@given(
    st.text("a é😀\u2003\r\n", max_size=30),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([bytes, gzip.compress]),
    st.integers(1, 9),
)
def test_lines_are_the_same_wherever_a_block_ends(tmp_path_factory, text, encoding, pack, block):
    path = tmp_path_factory.getbasetemp() / "lines.txt"
    path.write_bytes(pack(text.encode(encoding)))
    plain = enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "_BLOCK_BYTES", block)
        assert list(lines.read_lines(path)) == [(n, it.encode()) for n, it in plain if it.strip()]


def test_a_line_without_end_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "LONGEST_LINE", 1_000_000)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"one\n\n" + b"a" * 3_000_000))
    with pytest.raises(DataError, match="line 3 has over 1,000,000 characters"):
        list(lines.read_lines(tmp_path / "a.gz"))


def test_classify_answers_a_pipe_line_by_line():
    command = [sys.executable, "-m", "streamjury", "classify", "tweets", "-"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as pipe:
        for number in (1, 2):
            pipe.stdin.write(b"what a great day\n")
            assert json.loads(pipe.stdout.readline())["source"] == {"file": "-", "line": number}
