"""A model folder that version 0.1.0 made from made-up tweets, and what that version scored."""

import json
from pathlib import Path

import numpy as np
import pytest

import streamjury

FOLDER = Path(__file__).with_name("format-1")
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())


@pytest.fixture(scope="module")
def model():
    return streamjury.load(FOLDER / "model")


@pytest.mark.parametrize("name", EXPECTED["members"])
def test_each_member_scores_as_it_did(model, name):
    ((_, tokens),) = model.tokenise(EXPECTED["texts"])
    rounding = 0.05 if name == "encoder" else 1e-4  # int8 kernels differ between processors
    scores = model.jury.members[name].score(tokens)
    assert np.allclose(scores, EXPECTED["members"][name], atol=rounding)


def test_the_model_keeps_its_id_and_its_verdicts(model):
    scores = [list(verdict.scores.values()) for verdict in model.classify(EXPECTED["texts"])]
    assert model.id == EXPECTED["id"]
    assert np.allclose(scores, EXPECTED["scores"], atol=0.01)
