"""`demo --feed-only` sends the demo's samples to a broker of the user's."""

import subprocess

from stream.harness import STREAMJURY, answers, command, environment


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
