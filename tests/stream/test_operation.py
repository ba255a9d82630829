"""A worker that is held up, cut off or misplaced says so, and keeps what it can going."""

import json
import socket
import time

import psutil

from stream.harness import Rig, answers, command, tweet, until
from stream.ports import free_port

# Large enough to be read by a child process.
LARGE = "Rainfall and river levels by county. " * 20_000


def hold_up(worker, documents):
    """Suspend the worker's parser in the middle of a batch. Gives the processes to resume."""
    documents.input.send([LARGE])
    documents.output.wait_for(1)
    parsers = psutil.Process(worker.process.pid).children(recursive=True)
    assert parsers
    for parser in parsers:
        parser.suspend()
    documents.input.send([LARGE])
    until(lambda: worker.get("/healthz")[0] == 503, "the health check to fail")
    return parsers


def test_a_slow_batch_fails_health_but_keeps_its_place_and_tweets_flow(rig):
    tweets = rig.pipeline()
    documents = rig.pipeline("documents", "limits = {seconds = 600, processes = 1}")
    worker = rig.worker(tweets, documents, settings="stall_seconds = 7\nsession_seconds = 5")
    parsers = hold_up(worker.wait_until_ready(), documents)
    try:
        tweets.input.send(map(tweet, range(100)))
        tweets.output.wait_for(100)
        states = {tweets.name: "ok", documents.name: "stalled"}
        until(lambda: json.loads(worker.get("/healthz")[1]) == states, "only documents to stall")
        assert worker.metric("lag_messages", pipeline=documents.name) == 1
    finally:
        for parser in parsers:
            parser.resume()
    until(lambda: documents.committed() == 2, "the slow batch")
    until(lambda: worker.get("/healthz")[0] == 200, "health")
    until(lambda: worker.metric("lag_messages") == 0, "no lag")
    assert worker.metric("rebalances_total", pipeline=documents.name) == 1


def test_sigterm_does_not_wait_for_a_stuck_batch_without_end(embedded):
    documents = embedded.pipeline("documents", "limits = {seconds = 600, processes = 1}")
    worker = embedded.worker(documents, settings="stall_seconds = 5\ndrain_seconds = 1")
    parsers = hold_up(worker.wait_until_ready(), documents)
    try:
        assert worker.stop() == 1
    finally:
        for parser in filter(psutil.Process.is_running, parsers):
            parser.kill()
    assert "did not finish and commit within drain_seconds" in worker.log
    assert documents.committed() == 1


def test_unavailable_content_is_waited_for_and_never_committed_past(kafka, tmp_path):
    root = tmp_path / "store"
    documents = kafka.pipeline("documents", f'roots = ["{root}"]')
    documents.input.send([json.dumps({"streamjury_envelope": 1, "reference": f"{root}/a.txt"})])
    first = kafka.worker(documents)
    first.wait_for_log("cannot be read.*Trying again")
    assert first.stop() == 0
    assert documents.committed() == 0

    second = kafka.worker(documents)
    until(lambda: second.metric("retries_total") >= 2, "two tries")
    (tmp_path / "mounted").mkdir()
    (tmp_path / "mounted/a.txt").write_text("Rainfall and river levels by county.")
    (tmp_path / "mounted").rename(root)
    assert answers(documents.output.wait_for(1))[0]["format"] == "text"
    assert not documents.dead.read()


def test_an_unreachable_broker_is_reported_plainly_and_tried_again(tmp_path):
    rig = Rig(f"127.0.0.1:{free_port()}", tmp_path, creates_topics=False)
    try:
        worker = rig.worker(rig.pipeline(), settings='log_format = "json"')
        worker.wait_for_log(rf"(?s)(Cannot reach Kafka at {rig.address}.*){{2}}")
        assert (worker.get("/healthz")[0], worker.get("/readyz")[0]) == (200, 503)
        assert worker.stop() == 0
        levels = {json.loads(line)["level"] for line in worker.log.splitlines()}
        assert levels == {"info", "warning"}
    finally:
        rig.close()


def test_an_idle_worker_is_healthy_on_loopback_and_leaves_no_files(embedded):
    worker = embedded.worker(embedded.pipeline(), settings="stall_seconds = 4").wait_until_ready()
    time.sleep(5)
    until(lambda: worker.get("/healthz")[0] == 200, "health")
    sockets = psutil.Process(worker.process.pid).net_connections()
    assert [it.laddr.ip for it in sockets if it.status == psutil.CONN_LISTEN] == ["127.0.0.1"]
    assert worker.stop() == 0
    assert not list(worker.folder.iterdir())


def test_a_taken_metrics_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ended = command("run", "--brokers", f"127.0.0.1:{free_port()}", "--metrics-port", port)
    assert ended.returncode == 1
    assert f"streamjury: Cannot serve metrics on 127.0.0.1:{port}" in ended.stderr
    assert "--metrics-port" in ended.stderr
