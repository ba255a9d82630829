import gzip
import io
import json
import socket
import subprocess
from contextlib import ExitStack, suppress

from rich.console import Console

from stream.harness import STREAMJURY, command, environment, tweet, until
from stream.ports import free_port
from streamjury.settings import Settings
from streamjury.stream.demo.view import View


def test_demo_answers_its_count_with_no_terminal_and_a_taken_port(tmp_path):
    with ExitStack() as stack:
        with suppress(OSError):
            usual = Settings.model_fields["metrics_port"].default
            stack.enter_context(socket.create_server(("127.0.0.1", usual)))
        ended = command("demo", "--count", 200, cwd=tmp_path, stdin=subprocess.DEVNULL)
    assert ended.returncode == 0, ended.stderr
    *lines, summary = ended.stdout.splitlines()
    assert len(lines) == 200 and summary.startswith("Answered 200 messages.")
    assert {line.split()[0] for line in lines} == {"tweets", "documents"}
    assert "dead letter" not in ended.stdout and len(ended.stderr.splitlines()) == 2
    assert "The page is at http://127.0.0.1:" in ended.stderr
    assert not list(tmp_path.iterdir())


def test_the_live_view_shows_verdicts_shares_and_rate_and_text_stays_text():
    console = Console(file=io.StringIO(), force_terminal=True, color_system=None, width=100)
    view = View(console, "http://127.0.0.1:1")
    for label in "PPPN":
        view.add("tweets", "[red]so[/] \x1b[2Jgood", {"label": label, "confidence": 0.91})
    console.print(view.render())
    shown = console.file.getvalue()
    assert "0.91 [red]so[/] \\u001b[2Jgood" in shown and "\x1b" not in shown
    assert "75%" in shown and "25%" in shown and "4 answered" in shown and "a second" in shown


def test_broker_run_send_and_tail_work_together_with_no_configuration(tmp_path):
    (tmp_path / "tweets.jsonl").write_text('{"id": 1, "text": "I love this, wonderful"}\n')
    with ExitStack() as stack:

        def start(*words):
            process = subprocess.Popen(
                [*STREAMJURY, *words], stdout=subprocess.PIPE, text=True, env=environment()
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        broker = start("broker")
        at = ["--brokers", broker.stdout.readline().strip()]
        tail = start("tail", "tweets.labeled", "--count", "1", "--from-beginning", *at)
        worker = start("run", "--metrics-port", "0", *at)
        assert command("send", "tweets.raw", tmp_path / "tweets.jsonl", *at).returncode == 0
        verdict = json.loads(tail.communicate()[0])
        assert (verdict["id"], verdict["label"]) == ("1", "P")
        for process in (worker, broker):
            process.terminate()
            assert process.wait(60) == 0


def test_send_splits_json_lines_only_and_tail_prints_a_line_for_each(rig, tmp_path):
    (tmp_path / "a.jsonl").write_bytes(b'\xef\xbb\xbf{"n": 1}\r\n\n{"n": 2}')
    (tmp_path / "b.NDJSON.gz").write_bytes(gzip.compress('{"n": "é"}\n'.encode()))
    (tmp_path / "c.txt").write_bytes(b"two\nlines \x1b[2J \xff")
    topic, at = rig.pipeline(create=False).input.name, ["--brokers", rig.address]
    sent = command("send", topic, *sorted(tmp_path.glob("?.*")), *at)
    warning, summary = sent.stderr.splitlines()
    assert (sent.returncode, summary) == (0, f"Sent 4 messages to {topic}.")
    assert "no pipeline names it" in warning
    shown = command("tail", topic, "--from-beginning", "--count", 4, *at).stdout
    expected = ["two\\u000alines \\u001b[2J \\xff", '{"n": "é"}', '{"n": 1}', '{"n": 2}']
    assert sorted(shown.splitlines()) == expected


def test_tail_starts_at_the_end_unless_told_otherwise(embedded):
    topic = embedded.pipeline().input
    topic.send(["old"])
    words = ["tail", topic.name, "--count", "1", "--brokers", embedded.address]
    with subprocess.Popen([*STREAMJURY, *words], stdout=subprocess.PIPE, env=environment()) as tail:
        try:
            until(lambda: topic.send(["new"]) or tail.poll() is not None, "tail to end")
        finally:
            tail.kill()
        assert tail.stdout.read() == b"new\n"


def test_send_names_a_file_that_is_too_large(kafka, tmp_path):
    (tmp_path / "large.pdf").write_bytes(bytes(2 << 20))
    topic = kafka.pipeline().input.name
    ended = command("send", topic, tmp_path / "large.pdf", "--brokers", kafka.address)
    assert ended.returncode == 1
    assert ended.stderr.startswith(f"streamjury: {tmp_path}/large.pdf is too large for {topic}.")


def test_a_name_that_no_topic_can_have_is_refused_before_connecting():
    for words in (["send", "a b", __file__], ["tail", ".."], ["relabel", "tweets", "--output", ""]):
        ended = command(*words, "--brokers", f"127.0.0.1:{free_port()}")
        assert ended.returncode == 2 and "a name is 1 to 249" in ended.stderr


def test_the_worker_reads_batches_of_every_compression(kafka):
    pipeline, codecs = kafka.pipeline(create=False), ["gzip", "snappy", "lz4", "zstd"]
    # A batch of 300 fits this only if it is compressed.
    pipeline.input.create(max_message_bytes=50_000)
    sent = []
    for partition, codec in enumerate(codecs):
        producer = pipeline.input.producer(**{"compression.type": codec, "linger.ms": 500})
        for number in range(300):
            sent.append(f"{codec}-{number}")
            value = tweet(sent[-1], padding="the same again " * 20)
            producer.produce(pipeline.input.name, value, sent[-1], partition, headers={"a": "b"})
        assert producer.flush(60) == 0
    kafka.worker(pipeline)
    verdicts = pipeline.output.wait_for(len(sent))
    assert sorted(it.key().decode() for it in verdicts) == sorted(sent)
    assert all(json.loads(it.value())["id"] == it.key().decode() for it in verdicts)


def test_an_unreachable_broker_is_one_line():
    address = f"127.0.0.1:{free_port()}"
    for words in (["send", "tweets.raw", __file__], ["tail", "tweets.labeled"], ["lag"]):
        ended = command(*words, "--brokers", address)
        [line] = ended.stderr.splitlines()
        assert ended.returncode == 1 and f"Cannot reach Kafka at {address}" in line
