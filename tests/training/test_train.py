"""`train` and `evaluate`, as a user runs them."""

import json
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

import streamjury
from commands import run
from made_up import tweets, write_rows
from small_lexicons import write_lexicons
from streamjury.bundle.folder import check_replaceable
from streamjury.errors import DataError, ModelError, SettingsError
from streamjury_training.data.examples import Examples
from streamjury_training.evaluation.trial import try_model
from streamjury_training.neural import pretrained

pytestmark = pytest.mark.usefixtures("own_cache")
SCORES = ("accuracy", "macro_precision", "macro_recall", "macro_f1")


@pytest.fixture
def train(tmp_path):
    def train(*options, rows=None, kind="tweets", out="model"):
        data = write_rows(tmp_path / "train.jsonl", *(rows or tweets(150)))
        result = run("train", kind, "--data", data, "--out", tmp_path / out, *options)
        train.said = result.stderr
        return streamjury.load(tmp_path / out)

    return train


def test_fast_learns_and_evaluate_scores_each_member(train, tmp_path, tiny_encoder):
    lexicons = write_lexicons(tmp_path / "lexicons")
    model = train("--encoder", tiny_encoder, "--lexicons", lexicons)
    unseen = write_rows(tmp_path / "test.jsonl", *tweets(60, seed=1))
    report = json.loads(
        run("evaluate", "--model", tmp_path / "model", "--data", unseen, "--json").stdout
    )
    assert (model.lang, model.labels) == ("en", ["N", "NEU", "P"])
    assert all(report[name] > 0.95 for name in SCORES)
    assert report["members"].keys() == model.jury.members.keys()
    assert len(report["members"]) >= 2
    assert all(0 < own[name] <= 1 for own in report["members"].values() for name in SCORES)


def test_fast_trains_with_no_encoder_and_no_lexicon_and_says_so(train, monkeypatch):
    monkeypatch.setitem(pretrained.ENGLISH, "tweets", "not a name")
    assert not {"static", "lexicon"} & train().jury.members.keys()
    assert "Training without static" in train.said
    assert "Training without lexicon" in train.said
    assert "helped to choose the members" in train.said


@pytest.mark.parametrize("validated", [False, True])
def test_a_costly_member_goes_behind_the_cascade(train, tmp_path, tiny_encoder, validated):
    val = ["--val", write_rows(tmp_path / "val.jsonl", *tweets(45, seed=1))] * validated
    model = train("--members", "ngram,encoder", "--encoder", tiny_encoder, *val)
    model.warm_up()
    unsure, sure = model.classify(["the train", "love great good excellent"], explain=True)
    assert list(unsure.members) == ["ngram", "encoder"]
    assert (sure.label, sure.members) == ("P", {"ngram": "P"})

    costly, scored = model.jury.members["encoder"], []
    score, costly.score = costly.score, lambda tokens: scored.append(tokens.size) or score(tokens)
    texts, labels = tweets(29, seed=2)
    examples = Examples([*texts, "the train"], [*labels, "NEU"])
    trial = try_model(model, examples)
    assert trial.marks.cascaded.any()
    assert sum(scored) == 30
    alone = score(next(model.tokenise(examples.texts))[1])
    assert trial.members["encoder"].tolist() == alone.argmax(1).tolist()


def test_the_same_data_and_seed_give_the_same_model(train):
    options = ("--members", "ngram,centroid", "--combiner", "soft-vote")
    assert train(*options, out="a/m").id == train(*options, out="b/m").id


def test_two_labels_and_a_label_with_one_row(train):
    texts, labels = tweets(8, labels=("P", "N"))
    two = train("--members", "ngram,centroid", rows=(texts, labels))
    three = train("--members", "ngram,centroid", rows=([*texts, "a meeting"], [*labels, "rare"]))
    assert "3 labels can hardly be learned or judged: 'P', 'N', 'rare'" in train.said
    for model in (two, three):
        assert [verdict.label for verdict in model.classify(texts)] == labels


def test_labels_that_differ_only_in_case_are_merged(train):
    model = train("--members", "ngram", rows=(tweets(30)[0], ["P", "N", "p"] * 10))
    assert model.labels == ["N", "P"]
    assert "Read 'p' as 'P'" in train.said
    assert "helped to choose the members" not in train.said


def test_the_language_is_detected(train):
    texts = [f"{start} número {n}" for n in range(9) for start in ("me encanta la", "odio el día")]
    assert train("--members", "ngram", rows=(texts, ["P", "N"] * 9)).lang == "es"


def test_field_names_alone_tell_documents_apart(train):
    names = ["invoice", "recipe"] * 15
    texts = [json.dumps({name: f"entry number {row}"}) for row, name in enumerate(names)]
    model = train("--members", "ngram", kind="documents", rows=(texts, names))
    verdicts = model.classify([b"<recipe>entry</recipe>", '{"invoice": "entry"}'])
    assert [(v.label, v.format) for v in verdicts] == [("recipe", "xml"), ("invoice", "json")]


def test_a_document_on_none_of_the_topics_is_uncertain(train):
    model = train("--members", "ngram", kind="documents", rows=tweets(300, labels=("P", "N")))
    usual, other = (tweets(100, seed=1, labels=labels)[0] for labels in (("P", "N"), ("NEU",)))
    assert sum(verdict.uncertain for verdict in model.classify(usual)) < 15
    assert sum(verdict.uncertain for verdict in model.classify(other)) > 90


@pytest.mark.parametrize(
    ("options", "rows", "error", "message"),
    [
        (["--members", "ngram,oracle"], None, SettingsError, "no member 'oracle'"),
        (["--combiner", "dice"], None, SettingsError, "no combiner 'dice'"),
        (["--seed", 2**32], None, SettingsError, "from 0 to 4294967295"),
        (["--members", "lexicon"], None, DataError, "--lexicons"),
        (["--preset", "paper"], None, DataError, "SentiWordNet"),
        ([], (["a", "b"], ["P", "P"]), DataError, "two labels"),
        (["--members", "ngram"], (["a", "a"], ["P", "N"]), DataError, "same text"),
    ],
)
def test_what_cannot_be_trained_is_named(train, options, rows, error, message):
    with pytest.raises(error, match=message):
        train(*options, rows=rows)


@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_half_copied_encoder_is_named(train, tmp_path, tiny_encoder, file):
    broken = shutil.copytree(tiny_encoder, tmp_path / "encoder") / file
    broken.write_bytes(broken.read_bytes()[:50])
    with pytest.raises(DataError, match="is damaged"):
        train("--members", "static", "--encoder", broken.parent, "--lang", "kk")


@pytest.mark.parametrize("member", ["centroid", "encoder"])
def test_an_unwritable_cache_is_named(train, tmp_path, monkeypatch, tiny_encoder, member):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "train.jsonl"))
    with pytest.raises(SettingsError, match="set XDG_CACHE_HOME"):
        train("--members", member, "--encoder", tiny_encoder, "--lang", "kk")


def test_a_folder_of_other_files_is_never_replaced(train, tmp_path):
    with pytest.raises(ModelError, match="not by a model"):
        train(out=".")
    with pytest.raises(ModelError):
        check_replaceable(Path("/"))
    with pytest.raises(ModelError, match="cannot be written"):
        train(out="train.jsonl/model")
    assert (tmp_path / "train.jsonl").exists()


@pytest.mark.parametrize("step", ["write_bytes", "rename"])
def test_an_interrupted_run_leaves_the_old_model_whole(train, tmp_path, monkeypatch, step):
    """Ctrl-C comes at the second file written, or between the two moves."""
    old, real, calls = train("--members", "ngram").id, getattr(Path, step), count(1)

    def interrupted(path, *arguments):
        if path.is_relative_to(tmp_path) and next(calls) == 2:
            raise KeyboardInterrupt
        return real(path, *arguments)

    monkeypatch.setattr(Path, step, interrupted)
    with pytest.raises(AssertionError, match="status 130"):
        train("--members", "ngram", rows=tweets(30, seed=1))
    assert streamjury.load(tmp_path / "model").id == old


def test_a_killed_run_leaves_the_old_model_whole(train, tmp_path):
    old = train("--members", "ngram").id
    data = write_rows(tmp_path / "more.jsonl", *tweets(3000))
    command = [sys.executable, "-m", "streamjury", "train", "tweets", "--members", "ngram"]
    command += ["--data", data, "--out", tmp_path / "model"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any("ngram" in line for line in process.stderr)
        process.kill()
    assert streamjury.load(tmp_path / "model").id == old


def test_evaluate_refuses_data_with_none_of_the_model_s_labels(tmp_path):
    data = write_rows(tmp_path / "a.jsonl", ["good"], ["positive"])
    with pytest.raises(DataError, match=r"positive.*NEU"):
        run("evaluate", "--model", "sentiment-en", "--data", data)
