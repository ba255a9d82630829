import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psutil
import pytest

from intake.files import endless_pdf, message, pdf
from stream.harness import ended
from streamjury.intake import IntakeOptions, Limits, open_reader
from streamjury.intake.readings import Unavailable

GOOD, ENDLESS = message(pdf("good")), message(endless_pdf())


@contextmanager
def watched(**limits):
    """A reader, and a function that lists the processes which it has started."""
    others = set(psutil.Process().children())
    with closing(open_reader("documents", IntakeOptions(limits=Limits(**limits)))) as reader:
        yield reader, lambda: list(set(psutil.Process().children()) - others)


def eventually(condition):
    deadline = time.monotonic() + 20
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def wait_until_stuck(child):
    eventually(lambda: child.memory_info().rss > 120 << 20)


def test_children_start_only_when_needed_and_end_on_close():
    with watched() as (reader, children):
        reader.read([message(value) for value in ("words", {"a": "b"}, "<a>b</a>", "<p>a</p>")])
        assert not children()
        assert reader.read([message({"a": "word " * 200_000})])[0].extras["format"] == "json"
        assert len(children()) == 1
        reader.read([GOOD] * 9)
        assert len(children()) == 2
    assert not children()


def test_a_parser_that_hangs_is_replaced():
    with watched(seconds=1, processes=1) as (reader, children):
        before, stuck, after = reader.read([GOOD, ENDLESS, GOOD])
        assert (before.text, stuck.reason, after.text) == ("good", "timeout", "good")
        assert len(children()) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process's memory")
def test_a_parser_that_takes_too_much_memory_is_replaced():
    with watched(memory_bytes=100 << 20, processes=1) as (reader, _):
        pdf, json, after = reader.read([ENDLESS, message("[" + "[[]]," * 2_000_000 + "1]"), GOOD])
        assert (pdf.reason, json.reason, after.text) == ("crashed", "out_of_memory", "good")


def test_a_child_that_died_idle_costs_no_document():
    with watched() as (reader, children):
        reader.read([GOOD])
        children()[0].kill()
        assert reader.read([GOOD])[0].text == "good"


def test_a_child_stays_for_the_drain_after_sigterm():
    with watched() as (reader, children):
        reader.read([GOOD])
        (child,) = children()
        child.terminate()
        assert reader.read([GOOD])[0].text == "good"
        assert children() == [child]


def test_a_child_that_cannot_start_is_no_fault_of_the_document(monkeypatch, tmp_path):
    with watched() as (reader, _):
        with monkeypatch.context() as patch, pytest.raises(Unavailable, match="did not start"):
            patch.setattr(sys, "executable", str(tmp_path / "python"))
            reader.read([GOOD])
        assert reader.read([GOOD])[0].text == "good"


def test_closing_ends_a_read_in_another_thread():
    with watched() as (reader, children), ThreadPoolExecutor() as threads:
        reading = threads.submit(reader.read, [ENDLESS])
        wait_until_stuck(eventually(children)[0])
        reader.close()
        assert isinstance(reading.exception(), Unavailable)
        assert not children()


def test_threads_can_share_a_reader(documents):
    texts = [f"number {number}" for number in range(24)]
    with ThreadPoolExecutor(4) as threads:
        batches = threads.map(documents.read, [[message(pdf(text))] for text in texts])
        assert [reading.text for (reading,) in batches] == texts


@pytest.fixture
def script(tmp_path):
    """The command of a user's script that has no main guard and never closes its reader."""
    (tmp_path / "script.py").write_text(
        "import sys\n"
        "from streamjury.intake import open_reader\n"
        "from streamjury.intake.readings import RawMessage\n"
        "print(open_reader('documents').read([RawMessage(sys.stdin.buffer.read())])[0].text)\n"
    )
    return [sys.executable, tmp_path / "script.py"]


def test_a_script_needs_no_main_guard(script):
    done = subprocess.run(script, input=GOOD.value, capture_output=True)
    assert (done.stdout, done.stderr) == (b"good\n", b"")


def test_a_stuck_child_ends_with_a_killed_parent(script):
    with subprocess.Popen(script, stdin=subprocess.PIPE) as parent:
        parent.stdin.write(ENDLESS.value)
        parent.stdin.close()
        (child,) = eventually(psutil.Process(parent.pid).children)
        wait_until_stuck(child)
        parent.kill()
    assert eventually(lambda: ended(child))


def test_a_frozen_child_holds_up_a_large_document_only_for_the_time_limit():
    with watched(seconds=1, processes=1) as (reader, children):
        reader.read([GOOD])
        children()[0].suspend()
        large, after = reader.read([message({"a": "word " * 500_000}), GOOD])
        assert (large.reason, after.text) == ("timeout", "good")
