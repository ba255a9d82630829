import subprocess
import sys

import orjson
import pytest
from typer.testing import CliRunner

import streamjury
from networks.texts import examples
from streamjury.cli import app

SERVE = """
import sys, numba.core.event, streamjury
model = streamjury.load(sys.argv[1])
model.warm_up()
with numba.core.event.install_recorder("numba:compiler_lock") as loads:
    model.judge(["", "zzqx", "wheat harvest " * 500, "judge"])
    model.judge(["zzqx"], explain=True)
print(len(loads.buffer), *{"tensorflow", "keras", "gensim", "sklearn"} & sys.modules.keys())
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Records that only the names of their fields tell apart."""
    folder = tmp_path_factory.mktemp("paper")
    rows = [
        {"text": {field: text}, "label": label}
        for text in examples(24).texts
        for field, label in (("invoice", "sales"), ("diagnosis", "health"))
    ]
    (folder / "data.jsonl").write_bytes(b"\n".join(map(orjson.dumps, rows)))
    flags = ["--data", f"{folder}/data.jsonl", "--out", f"{folder}/model", "--lang", "en"]
    result = CliRunner().invoke(app, ["train", "documents", "--preset", "paper", *flags])
    assert result.exit_code == 0, result.output
    return folder / "model"


def test_it_stacks_the_three_networks_and_reads_field_names(folder):
    model = streamjury.load(folder)
    assert model.jury.first.combiner.parts.settings["name"] == "stacking"
    documents = ['{"invoice": "wheat cargo"}', "<diagnosis>wheat cargo</diagnosis>"]
    for verdict, label in zip(
        model.classify(documents, explain=True), ["sales", "health"], strict=True
    ):
        assert verdict.label == label
        assert verdict.members == dict.fromkeys(["dnn", "rcnn", "bilstm"], label)


def test_once_warm_it_loads_no_kernel_and_no_training_library(folder):
    served = subprocess.run(
        [sys.executable, "-c", SERVE, folder], capture_output=True, text=True, check=True
    )
    assert served.stdout.split() == ["0"]
