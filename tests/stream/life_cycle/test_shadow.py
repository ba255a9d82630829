import asyncio
import threading

import pytest

from made_up import tweets
from streamjury.model import Model
from streamjury.observe.metrics import Meter, Metrics
from streamjury.observe.model_meter import ModelMeter
from streamjury.outcomes import Judged
from streamjury.router import Router
from streamjury.settings import default_settings
from streamjury.stream.models.shadow import MOST_WAITING, Shadow

TEXTS = tweets(3000, seed=1)[0]


class Trial:
    """v1 is live, and v2 its shadow."""

    def __init__(self, folder, share):
        pipeline = default_settings("localhost:1").pipelines["tweets"]
        pipeline = pipeline.model_copy(update={"shadow_share": share})
        self.metrics, self.router = Metrics(["tweets"]), Router.load("tweets", str(folder))
        self.shadow = Shadow(
            pipeline, str(folder / "v2"), ModelMeter(Meter(self.metrics, "tweets"))
        )
        self.batch = [Judged(self.router.default, TEXTS, self.router.default.judge(TEXTS))]

    def offer(self):
        self.shadow.offer(self.router, self.batch)

    def samples(self, name):
        [family] = getattr(self.metrics, f"shadow_{name}").collect()
        return family.samples

    def count(self, name):
        return sum(sample.value for sample in self.samples(name))

    def run(self, steps):
        async def main():
            job = asyncio.create_task(self.shadow.keep_scoring())
            await until(lambda: self.samples("scored") or self.count("load_failed"))
            await steps()
            assert not job.done()

        asyncio.run(main())


async def until(condition):
    async with asyncio.timeout(120):
        while not condition():
            await asyncio.sleep(0.01)


def test_the_shadow_scores_its_share_and_counts_where_it_agrees(folder):
    trial = Trial(folder, 0.5)

    async def steps():
        trial.offer()
        await until(lambda: not trial.shadow._waiting)

    trial.run(steps)
    assert trial.count("scored") == trial.count("verdicts") == pytest.approx(1500, abs=200)
    assert trial.count("agreed") / trial.count("scored") == pytest.approx(1 / 3, abs=0.07)


def test_a_stuck_shadow_holds_up_no_batch_and_hoards_no_texts(folder, monkeypatch):
    trial, entered, go_on = Trial(folder, 1), threading.Event(), threading.Event()
    judge = Model.judge

    def stuck(model, texts):
        entered.set()
        go_on.wait(120)
        return judge(model, texts)

    async def steps():
        monkeypatch.setattr(Model, "judge", stuck)
        trial.offer()
        await until(entered.is_set)
        for _ in range(9):
            trial.offer()
        assert trial.count("scored") == 0
        go_on.set()
        await until(lambda: trial.count("scored") + trial.count("skipped") == 10 * len(TEXTS))

    trial.run(steps)
    assert trial.count("scored") < 2 * MOST_WAITING["tweets"]


def test_a_failing_shadow_is_counted_and_logged_once_without_the_text(folder, monkeypatch, caplog):
    trial = Trial(folder, 1)

    async def steps():
        monkeypatch.setattr(Model, "judge", lambda _, texts: int(texts[0]))
        trial.offer()
        await until(lambda: trial.count("skipped") == len(TEXTS))

    trial.run(steps)
    assert caplog.text.count("fails with ValueError") == 1 and TEXTS[0] not in caplog.text


def test_a_shadow_that_cannot_be_loaded_is_only_reported(folder):
    (folder / "v2" / "manifest.json").write_text("{")
    trial = Trial(folder, 1)

    async def steps():
        trial.offer()

    trial.run(steps)
    assert (trial.count("load_failed"), trial.count("skipped")) == (1, 0)
