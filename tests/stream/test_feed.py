"""`demo --feed-only` sends the demo's samples to a broker of the user's."""

import subprocess
from contextlib import closing
from itertools import islice

import pytest

from stream.harness import STREAMJURY, answers, command, environment
from streamjury.intake import open_reader
from streamjury.intake.readings import RawMessage
from streamjury.observe.spread import WINDOW_TEXTS, Spread
from streamjury.router import Router
from streamjury.stream.demo.samples import WRITTEN, samples


def judged(kind, lang, count):
    """The starter for a language, and its verdicts on the feed's first texts in it."""
    model = Router.load(kind).languages[lang]
    messages = (RawMessage(it.value, []) for it in samples() if it.pipeline == kind)
    with closing(open_reader(kind)) as reader:
        contents = reader.read(list(islice(messages, count)))
    return model, model.judge([it.text for it in contents if (it.lang or "en") == lang])


def test_the_starter_gives_each_sample_document_its_agency():
    model, verdicts = judged("documents", "en", len(WRITTEN["documents"]))
    labels = [model.labels[vote] for vote in verdicts.probabilities.argmax(1)]
    assert labels == [document["agency"] for document in WRITTEN["documents"]]


@pytest.mark.parametrize(
    ("kind", "lang"), [("tweets", "en"), ("tweets", "es"), ("documents", "en")]
)
def test_the_feed_raises_no_drift(kind, lang):
    model, verdicts = judged(kind, lang, WINDOW_TEXTS)
    spread = Spread(model)
    for _ in range(10):  # so that no allowance for chance hides it
        spread.add(verdicts)
    assert max(spread.drift().values()) < 1, spread.drift()


def test_the_feed_fills_each_pipeline_by_its_kind_until_it_is_stopped(embedded, tmp_path):
    tweets, documents = embedded.pipeline(), embedded.pipeline("documents")
    (tmp_path / "settings.toml").write_text(tweets.toml + documents.toml)
    flags = ["--brokers", embedded.address, "--config", tmp_path / "settings.toml", "--rate", "200"]
    with subprocess.Popen([*STREAMJURY, "demo", "--feed-only", *flags], env=environment()) as feed:
        try:
            assert {it["lang"] for it in answers(tweets.input.wait_for(100))} == {"en", "es"}
            assert any(b"<dataset>" in it.value() for it in documents.input.wait_for(20))
        finally:
            feed.terminate()
    assert feed.returncode == 0


def test_the_whole_demo_is_not_pointed_at_a_broker_by_mistake():
    ended = command("demo", "--brokers", "127.0.0.1:1")
    assert ended.returncode == 1
    assert "Add --feed-only" in ended.stderr
