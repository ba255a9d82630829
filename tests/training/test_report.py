"""The report: what it says, where it goes, and how a browser shows it."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright
from sklearn.metrics import confusion_matrix

import streamjury
from commands import run
from made_up import TELLING, tweets, write_rows
from made_up_trials import trial_of
from streamjury.errors import SettingsError
from streamjury_training.report import labels, page, summary
from streamjury_training.report.report import Report

MARKUP = '<img src=x onerror="document.title=1"></td></table>\x1b[2J'


@pytest.fixture(scope="module")
def trained(own_cache, tmp_path_factory):
    """Line 8 has the wrong label, and one label is markup."""
    folder = tmp_path_factory.mktemp("report")
    texts, names = tweets(300)
    texts[7], names[7] = f"good great love excellent {MARKUP}", "N"
    names = [MARKUP if name == "NEU" else name for name in names]
    data = write_rows(folder / "train.jsonl", [*texts, " "], [*names, "P"])
    options = ("--members", "ngram,bayes", "--lang", "en")
    return folder, run("train", "tweets", "--data", data, "--out", folder / "m", *options).stderr


@pytest.fixture(scope="module")
def tab():
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_page()


def warnings(trial):
    model = streamjury.load("sentiment-en")
    report = Report(model, replace(trial, labels=[*model.labels, "new"]), "")
    return " ".join(remark.text for remark in summary.remarks(report) if remark.warning)


def test_the_terminal_gets_the_checks_first_and_a_summary_last(trained):
    said = trained[1]
    order = [
        "300 rows with 3 labels",
        "Left out 1 row",
        "Wrote m@",
        "plain baseline",
        "expect about",
    ]
    places = list(map(said.index, order))
    assert places == sorted(places)
    assert "\x1b[2J" not in said


def test_the_model_folder_holds_no_report_and_no_text(trained):
    assert not any(b"great love" in file.read_bytes() for file in (trained[0] / "m").iterdir())


def test_a_browser_shows_it_with_nothing_else_and_text_stays_text(trained, tab):
    address, asked = (trained[0] / "m.report.html").as_uri(), []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto(address)
    assert asked == [address]
    assert not tab.locator("img, script, link").count()
    assert "Left out 1 row" in tab.inner_text("#data")
    assert all(name in tab.inner_text("#scores") for name in ("ngram", "bayes", "TF-IDF SVM"))
    assert tab.locator("svg.chart").count() == 2

    suspect = tab.locator("#suspects tbody tr").first.inner_text()
    assert "train.jsonl, line 8" in suspect
    assert MARKUP in suspect
    words = tab.locator("#labels tr:has(th:text-is('P'), th bdi:text-is('P')) .word")
    assert set(words.all_inner_texts()[:4]) == set(TELLING["P"])


@pytest.mark.parametrize("count", [2, 300])
def test_it_fits_the_window_with_any_number_of_labels(tab, count):
    draw = np.random.default_rng(0)
    targets, wrong = draw.integers(count, size=(2, 20_000))
    names = [f"{number} {'a_long_label_' * 9}" for number in range(count)]
    trial = trial_of(targets, np.where(draw.random(20_000) < 0.8, targets, wrong), labels=names)
    html = page.render(Report(streamjury.load("sentiment-en"), trial, ""))
    assert len(html) < 500_000
    tab.set_content(html)
    for width in (380, 1200):
        tab.set_viewport_size({"width": width, "height": 800})
        assert tab.evaluate("document.documentElement.scrollWidth") <= width
    assert tab.locator("#labels tbody tr").count() == count
    assert tab.locator("#labels tbody tr:visible").count() == min(count, 20)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), min_size=1, max_size=60))
def test_the_matrix_is_scikit_learn_s_and_loses_no_row_of_its_labels(pairs):
    targets, votes = np.array(pairs).T
    trial = trial_of(targets, votes)
    names, counts = labels.matrix(trial)
    shown = list(map(trial.labels.index, names))
    expected = confusion_matrix(targets, votes, labels=range(31))[shown]
    assert np.array_equal(np.array(counts)[:, : len(shown)], expected[:, shown])
    assert np.array_equal(np.sum(counts, axis=1), expected.sum(1))


def test_a_model_that_should_not_be_trusted_gets_warnings():
    targets = np.arange(1000) % 10 == 0
    assert not warnings(trial_of(targets, targets, confidence=0.99))
    assert "only 20 rows" in warnings(trial_of(targets[:20], targets[:20], confidence=0.99))
    lazy = warnings(trial_of(targets, np.zeros(1000), confidence=0.99))
    assert all(words in lazy for words in ("do not show", "most texts of 'NEU'", "too sure"))
    unknown = warnings(trial_of(3 * targets, np.zeros(1000)))
    assert ("never learned 'new'" in unknown, "most texts" in unknown) == (True, False)


def test_rounding_never_promises_all_or_nothing():
    shares = [0, 0.00001, 0.004, 0.5, 0.996, 0.99999, 1]
    assert " ".join(map(summary.percent, shares)) == "0% 0.1% 0.4% 50% 99.6% 99.9% 100%"


def test_evaluate_sets_apart_the_rows_that_were_trained_on(trained, tmp_path):
    def evaluate(texts, *options):
        data = write_rows(tmp_path / "test.jsonl", texts, ["P"] * len(texts))
        return run("evaluate", "--model", trained[0] / "m", "--data", data, *options).stdout

    old, new = tweets(9)[0][::3], ["awful, just awful", "so good, so great"]
    scores = json.loads(evaluate(old + new, "--json", "--report", tmp_path / "new" / "r.html"))
    assert (scores["rows"], scores["accuracy"], scores["unseen"]["accuracy"]) == (5, 0.8, 0.5)
    assert "expect about 50%" in (tmp_path / "new" / "r.html").read_text()
    assert "say nothing of new texts" in evaluate(old)
    assert "unseen" not in json.loads(evaluate(new, "--json"))


def test_a_comparison_on_training_rows_says_so_and_says_whose(trained, tmp_path):
    data = write_rows(tmp_path / "old.jsonl", *tweets(6))
    result = run("evaluate", "--model", trained[0] / "m", "--model=sentiment-en", "--data", data)
    assert re.search(r"m@\w+: The training data has the text of 6 of 6", result.stderr)
    assert result.stdout.count("so they say nothing") == 1
    assert result.stdout.endswith("that says nothing of new texts.\n")


@pytest.mark.parametrize("report", ["train.jsonl", "train.jsonl/r.html"])
def test_a_report_that_cannot_be_written_stops_training_before_it_starts(tmp_path, report):
    data = write_rows(tmp_path / "train.jsonl", *tweets(9))
    with pytest.raises(SettingsError, match="--report"):
        run(
            "train",
            "tweets",
            "--data",
            data,
            "--out",
            tmp_path / "m",
            "--report",
            tmp_path / report,
        )
    assert not (tmp_path / "m").exists()


def test_evaluate_and_its_report_need_nothing_of_the_train_extra():
    modules = ", ".join(
        f"streamjury_training.report.{name}" for name in ("of_test", "page", "terminal")
    )
    script = f"import sys, {modules}; print({{'sklearn', 'wordfreq', 'keras'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
