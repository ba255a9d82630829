"""`run --workers N`: one port, restarts, and no process left behind."""

import json
import re
import signal
from pathlib import Path

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from stream.harness import command, ended, feeding, ids_in, until
from web.client import address_of, call

TOKEN = "a-token-for-the-supervisor"


def children(supervisor):
    """The latest process of each worker, in the order of their names."""
    pids = dict(re.findall(r"Worker (\d+) is process (\d+)", supervisor.log))
    return [psutil.Process(int(pids[name])) for name in sorted(pids)]


def answering(supervisor, *workers):
    return all(supervisor.metric("messages_total", worker=worker) for worker in workers)


def test_workers_share_one_port_and_a_dead_one_is_replaced_with_nothing_lost(kafka):
    tweets = kafka.pipeline()
    settings = f'workers = 2\nsession_seconds = 4\ntoken = "{TOKEN}"'
    supervisor = kafka.worker(tweets, settings=settings).wait_until_ready()
    address, allowed = address_of(supervisor), {"Authorization": f"Bearer {TOKEN}"}
    assert supervisor.log.index("labelling with") < supervisor.log.index("Worker 1 is process")
    with feeding(tweets.input) as sent:
        until(lambda: answering(supervisor, "0", "1"), "both workers to answer")
        families = list(text_string_to_metric_families(supervisor.get("/metrics")[1]))
        assert len({family.name for family in families}) == len(families)
        workers = {it.labels["worker"] for family in families for it in family.samples}
        assert workers - {"supervisor"} == {"0", "1"}

        for path, body in (("/", None), ("/classify", {"text": "lovely"})):
            assert call(address, path, body).status == 401
            assert call(address, path, body, allowed).status == 200
        assert call(address, f"/classify/{tweets.name}", b"awful", allowed).json["label"] == "N"
        assert call(address, "/classify", {}, allowed).json["reason"] == "bad_request"
        assert call(address, "/status", None, allowed).json[0]["labels"]["P"] > 0

        for process in children(supervisor):
            assert TOKEN not in str(process.cmdline())
        if (maps := Path(f"/proc/{supervisor.process.pid}/maps")).exists():
            assert not re.findall(r"numba|numpy", maps.read_text())

        children(supervisor)[0].kill()
        supervisor.wait_for_log("Restarting worker 0 in 0.5 s. Worker 0 ended on signal 9")
        assert (supervisor.get("/healthz")[0], supervisor.get("/readyz")[0]) == (200, 503)
        assert call(address, "/classify", {"text": "lovely"}, allowed).json["label"] == "P"
        until(lambda: answering(supervisor, "0"), "the new worker to answer")
    until(lambda: set(ids_in(tweets.output)) == set(sent), "every verdict")
    restarts = [supervisor.metric("worker_restarts_total", worker=name) for name in "01"]
    assert (restarts, supervisor.metric("worker_up")) == ([1, 0], 2)
    assert TOKEN not in supervisor.log

    # As a service manager does it, to every process at once.
    for process in children(supervisor):
        process.terminate()
    assert supervisor.stop() == 0
    assert supervisor.log.count("Stopped, with all that was answered committed") == 2


def test_ctrl_c_under_load_drains_each_worker_once(kafka):
    tweets = kafka.pipeline()
    supervisor = kafka.worker(tweets, settings="workers = 2").wait_until_ready()
    processes = children(supervisor)
    with feeding(tweets.input):
        until(lambda: answering(supervisor, "0", "1"), "both workers to answer")
        supervisor.process.send_signal(signal.SIGINT)
        assert supervisor.process.wait(120) == 0
    assert all(map(ended, processes))
    assert sorted(re.findall(r"\[worker (.)\] Stopped, with all", supervisor.log)) == ["0", "1"]
    ids = [json.loads(it.value())["id"] for it in tweets.output.wait_for(tweets.committed())]
    assert len(ids) == len(set(ids)) == tweets.committed()


def test_a_silent_worker_fails_health_pauses_grow_and_none_outlives_the_supervisor(embedded):
    supervisor = embedded.worker(embedded.pipeline(), settings="workers = 2\nstall_seconds = 1")
    for starts, pause in enumerate(("0.5", "1"), 1):
        supervisor.wait_for_log(rf"(?s)(Worker 1 is process.*){{{starts}}}")
        children(supervisor)[1].kill()
        supervisor.wait_for_log(f"Restarting worker 1 in {pause} s")
    supervisor.wait_for_log(r"(?s)(Worker 1 is process.*){3}")
    processes = children(supervisor)
    processes[1].suspend()
    try:
        until(lambda: supervisor.metric("worker_up", worker="0"), "one worker")
        until(lambda: "stalled" in supervisor.get("/healthz")[1], "the health check to fail")
        assert supervisor.metric("worker_up", worker="1") == 0
    finally:
        processes[1].resume()
    supervisor.kill()
    until(lambda: all(map(ended, processes)), "the workers to end", 30)


@pytest.mark.parametrize(
    ("settings", "words"),
    [('model = "no-such-model"', "no-such-model"), ("[tls]\nenabled = true", "TLS")],
    ids=["model", "security"],
)
def test_a_fault_of_settings_ends_all_with_one_line(embedded, tmp_path, settings, words):
    (tmp_path / "settings.toml").write_text(f"[pipelines.tweets]\n{settings}")
    flags = ["--brokers", embedded.address, "--metrics-port", 0, "--log-level", "error"]
    run = command(
        "run", "--workers", 2, "--config", tmp_path / "settings.toml", *flags, timeout=120
    )
    [line] = run.stderr.splitlines()
    assert run.returncode == 1
    assert line.startswith("streamjury: ") and words in line
