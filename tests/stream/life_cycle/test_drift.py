import logging
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from prometheus_client import CollectorRegistry, Histogram

from made_up import tweets
from small_models import edit_manifest, small_model
from streamjury import load
from streamjury.ensemble.drift import BANDS, add_to, drift, new_tally
from streamjury.observe import spread as spread_module
from streamjury.observe.metrics import Meter, Metrics
from streamjury.observe.model_meter import ModelMeter
from streamjury.observe.spread import Spread
from streamjury.outcomes import Judged
from streamjury.settings import default_settings
from streamjury.stream.models.live import LiveModels


def stream_of(words, count=1000):
    draw = random.Random(0)
    return [" ".join(draw.sample(words.split(), 5)) for _ in range(count)]


USUAL = tweets(1000, seed=1)[0]
SPANISH = stream_of("mañana llegaré temprano porque estábamos esperando noticias buenísimas")
GARDENS = stream_of("plant the roses in spring and water soil near fence with compost")


@pytest.fixture(scope="module")
def model(trained):
    return load(trained / "v1")


def drifting(model, texts):
    spread = Spread(model)
    spread.add(model.judge(texts))
    assert len(spread.drift()) == 3
    return {signal for signal, size in spread.drift().items() if size > 1}


def test_drift_is_quiet_on_new_texts_of_the_same_kind(model):
    assert drifting(model, USUAL) == drifting(model, USUAL[:200]) == set()


def test_drift_fires_on_another_language_subject_or_mood(model):
    assert "unknown_words" in drifting(model, SPANISH)
    on_gardens = drifting(model, GARDENS)
    assert "confidence" in on_gardens and "unknown_words" not in on_gardens
    assert drifting(model, tweets(1000, labels=["N"])[0]) == {"labels"}


def test_a_text_s_own_rare_words_count_as_unknown_in_the_baseline(tmp_path):
    def signed(rows, start):
        names = ("zq" + "".join(chr(97 + int(d)) + "x" for d in str(n)) for n in range(start, 9999))
        return [f"{text} {name} {name}" for text, name in zip(rows[0], names, strict=False)]

    model = load(small_model(tmp_path / "signed", (signed(tweets(300), 0), tweets(300)[1])))
    assert drifting(model, signed(tweets(1000, seed=1), 1000)) == set()


@given(st.integers(2, 60), st.integers(200, 5000), st.integers(0, 10**6))
def test_chance_alone_is_never_drift(labels, size, seed):
    draw = np.random.default_rng(seed)
    shares = draw.dirichlet(np.full(labels, 0.5))
    assert drift(draw.multinomial(300, shares), draw.multinomial(size, shares)) < 0.5


def test_the_window_is_a_minute_or_a_thousand_texts_whichever_is_longer(model, monkeypatch):
    spread = Spread(model)

    def after(second, texts):
        monkeypatch.setattr(spread_module, "monotonic", lambda: second)
        spread.add(model.judge(texts))
        return spread.drift().get("unknown_words")

    assert after(0, SPANISH[:199]) is None
    assert after(1, SPANISH) > 1
    assert after(2, USUAL) > 1
    assert after(62, USUAL[:10]) == 0
    assert after(600, SPANISH[:10]) < 1
    assert after(700, SPANISH) > 1


@given(st.lists(st.floats(0.5, 1) | st.sampled_from([0.5, 0.55, 0.9, 1.0])))
def test_confidence_counts_as_the_library_histogram_does(values):
    tally, confidence = new_tally(2), np.array(values)
    total = add_to(tally, np.column_stack([1 - confidence, confidence]), np.empty(0))
    bounds = [band / BANDS for band in range(1, BANDS + 1)]
    theirs = Histogram("h", "", buckets=bounds, registry=CollectorRegistry())
    for value in values:
        theirs.observe(value)
    buckets = [it.value for it in next(iter(theirs.collect())).samples if "le" in it.labels]
    assert tally[:BANDS].cumsum().tolist() == buckets[:BANDS]
    assert total == pytest.approx(sum(values))


def test_promotions_leave_no_series_behind_and_lose_no_count(folder):
    metrics, sizes = Metrics(["tweets"]), set()
    meter = ModelMeter(Meter(metrics, "tweets"))
    for turn in range(5):
        edit_manifest(
            folder / "v2", lambda it, n=turn: it.update(labels=[f"{n}{x}" for x in "abc"])
        )
        model = load(folder / "v2")
        meter.serve([model])
        meter.judged([Judged(model, USUAL, model.judge(USUAL))])
        sizes.add(sum(len(family.samples) for family in metrics.registry.collect()))
    assert len(sizes) == 1
    count = metrics.registry.get_sample_value("streamjury_confidence_count", {"pipeline": "tweets"})
    assert count == 5 * len(USUAL)


def test_a_model_with_no_baseline_is_served_without_drift(folder, caplog):
    caplog.set_level(logging.INFO)
    edit_manifest(folder / "v1", lambda manifest: manifest["training"].pop("usual"))
    pipeline = default_settings("localhost:1").pipelines["tweets"]
    metrics = Metrics(["tweets"])
    meter = ModelMeter(Meter(metrics, "tweets"))
    model = LiveModels(pipeline.model_copy(update={"model": str(folder)}), meter).router.default
    meter.judged([Judged(model, USUAL, model.judge(USUAL))])
    confidence, drifts = metrics.spreads.collect()
    assert confidence.samples and not drifts.samples
    assert caplog.text.count("no drift is reported") == 1
