"""What Prometheus and a log collector see of a real worker under load."""

import json
import math
import re
import time
from contextlib import closing
from itertools import islice
from urllib.parse import urlsplit

import pytest

from deploy.programs import DEPLOY, alert_rules
from deploy.prometheus import prometheus
from stream.harness import Rig, Topic, until
from stream.ports import free_port
from streamjury.stream.demo.samples import samples
from streamjury.stream.embedded import embedded_broker

SECRET = "xyzzy"
TWEETS = 'shadow = "sentiment-es"\nshadow_share = 1\nfeedback = "corrections"'


class Watched:
    def __init__(self, rig):
        self.tweets, self.documents = rig.pipeline("tweets", TWEETS), rig.pipeline("documents")
        self.corrections = Topic(rig.address, "corrections")
        settings = 'log_format = "json"\nlog_level = "debug"'
        self.worker = rig.worker(self.tweets, self.documents, settings=settings).wait_until_ready()
        self.rounds = self._sent = 0

    def load(self):
        """A round of good and bad messages, with a new secret wherever a sender can put one."""
        self.rounds += 1
        word, good = f"{SECRET}{self.rounds}", list(islice(samples(), 300))
        for kind, bad in (("tweets", bad_tweets), ("documents", bad_documents)):
            values = [it.value for it in good if it.pipeline == kind] + bad(word)
            getattr(self, kind).input.send(values, key=word, headers={word: word})
            self._sent += len(values)
        labels = [("P", "P"), ("N", "P"), (word, "P"), ("P", word)]
        corrections = [{"text": word, "label": right, "predicted": said} for right, said in labels]
        self.corrections.send([*map(json.dumps, corrections), word])
        until(lambda: self.worker.metric("messages_total") == self._sent, "the round's answers")

    def series(self):
        return set(re.findall(r"(?m)^(streamjury_.+) \S+$", self.worker.get("/metrics")[1]))


def bad_tweets(word):
    return [
        json.dumps({"id": word, "text": word, "lang": word}),
        json.dumps({word: word}),
        json.dumps({"delete": {"status": {"id_str": word}}}),
        f'{{"text": "{word}',
        b"\xff\x00" + word.encode(),
    ]


def bad_documents(word):
    return [
        f"<{word}><a>{word}</b>",
        f"%PDF-1.7 {word}",
        json.dumps({"streamjury_envelope": 1, "reference": f"/{word}"}),
        json.dumps({"streamjury_envelope": word}),
    ]


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("watched")
    with embedded_broker() as address, closing(Rig(address, folder, creates_topics=False)) as rig:
        yield Watched(rig)


def panel_queries(tweets):
    """As Grafana would send them."""
    for name, pipeline in (("operations", ".+"), ("labels", tweets)):
        for panel in json.loads((DEPLOY / f"grafana/dashboards/{name}.json").read_text())["panels"]:
            for target in panel["targets"]:
                query = target["expr"].replace("$pipeline", pipeline)
                name = panel["title"], target["legendFormat"]
                yield name, query.replace("$__rate_interval", "1m")


def test_every_panel_has_data_and_every_alert_has_its_metrics(watched, tmp_path):
    target = urlsplit(watched.worker.wait_for_log(r"Metrics are at (\S+)/metrics")[1]).netloc
    waiting, found = dict(panel_queries(watched.tweets.name)), {}
    with prometheus(tmp_path, target) as ask:
        deadline = time.monotonic() + 120
        while waiting:
            assert time.monotonic() < deadline, f"no data for {list(waiting)}"
            watched.load()
            time.sleep(0.5)
            for name, query in list(waiting.items()):
                if (series := ask(query)) and all(math.isfinite(value) for _, value in series):
                    found[name] = series
                    del waiting[name]
        expressions = " ".join(rule["expr"] for rule in alert_rules())
        metrics = set(re.findall(r"\b(?:streamjury|process)_\w+", expressions))
        # Only a worker of several processes has this one.
        assert {metric for metric in metrics if not ask(metric)} == {"streamjury_worker_up"}

    for (_, legend), series in found.items():
        for labels, _ in series:
            assert set(re.findall(r"{{(\w+)}}", legend)) <= labels.keys()
    shares = {labels["label"]: value for labels, value in found["Label shares", "{{label}}"]}
    assert sum(shares.values()) == pytest.approx(1)
    ((_, net),) = found["Net sentiment", "Net sentiment"]
    assert net == pytest.approx(shares["P"] - shares["N"], abs=0.02)


def test_new_values_in_messages_make_no_new_series_and_reach_no_log(watched):
    worker = watched.worker
    watched.load()
    until(lambda: any("_drift{" in series for series in watched.series()), "drift to be measured")
    until(lambda: worker.metric("feedback_total") >= 5, "the corrections")
    until(lambda: sum("lag_seconds" in series for series in watched.series()) == 8, "the lag")
    before = watched.series()
    for _ in range(3):
        watched.load()
    # Drift is first measured when a model has seen enough messages.
    assert all("_drift{" in series for series in watched.series() - before)
    # All that is bad, and none of the samples that Compose's feed sends.
    dead = worker.metric("dead_letters_total", pipeline=watched.documents.name)
    assert dead == watched.rounds * len(bad_documents(SECRET))
    assert SECRET not in worker.get("/metrics")[1] + worker.log
    lines = [json.loads(line) for line in worker.log.splitlines()]
    assert {"time", "level", "logger", "message"} <= set.intersection(*map(set, lines))
    warned = {line["pipeline"] for line in lines if "first dead letter" in line["message"]}
    assert warned == {watched.tweets.name, watched.documents.name}


def test_a_worker_that_never_reached_kafka_shows_as_stuck(tmp_path):
    with closing(Rig(f"127.0.0.1:{free_port()}", tmp_path, creates_topics=False)) as rig:
        worker = rig.worker(rig.pipeline())
        first = until(lambda: worker.metric("no_progress_seconds"), "the metric")
        until(lambda: worker.metric("no_progress_seconds") > first, "the metric to rise")
