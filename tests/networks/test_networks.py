from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest

from networks.texts import TOPICS, corpus_of, examples
from streamjury.members.onnx_runtime import GRAPH
from streamjury_training.members import fitter_class

UNSEEN = examples(30, seed=1)
ODD = ["", "zzqx qqzx", "the , 1987", "wheat " * 100 + "judge court " * 40]


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(*examples(60))


@pytest.fixture(
    scope="module",
    params=[
        ("dnn", "tfidf", None),
        ("dnn", "cbow", None),
        ("dnn", "tfidf", 8),
        ("dnn", "weighted", 1000),
        ("rcnn", "weighted", None),
        ("bilstm", "tfidf", None),
    ],
    ids=str,
)
def trained(request, corpus):
    name, vectors, reduce = request.param
    corpus = replace(corpus, recipe=replace(corpus.recipe, vectors=vectors, reduce=reduce))
    draft = fitter_class(name)(corpus).train(np.arange(60))
    return draft, draft.export(), corpus.vocabulary.tokeniser()


def test_it_labels_unseen_texts(trained):
    _, member, tokenise = trained
    votes = member.score(tokenise(UNSEEN.texts)).argmax(1)
    assert np.mean(np.array(list(TOPICS))[votes] == UNSEEN.labels) >= 0.9


def test_served_scores_match_those_of_keras_on_a_padded_batch(trained):
    draft, member, tokenise = trained
    tokens = tokenise(UNSEEN.texts + ODD)
    expected = draft.network(draft.feed(tokens).inputs(np.arange(tokens.size))).numpy()
    # The table is stored in half precision.
    assert member.score(tokens) == pytest.approx(expected, abs=5e-3, rel=1e-3)


def test_a_score_is_the_same_to_the_bit_in_any_batch(trained):
    _, member, tokenise = trained
    texts = ODD + UNSEEN.texts
    alone = np.vstack([member.score(tokenise([text])) for text in texts])
    assert np.isfinite(alone).all()
    assert member.score(tokenise(texts)).tobytes() == alone.tobytes()
    assert member.score(tokenise([])).shape == (0, len(TOPICS))


def test_a_runtime_that_rounds_by_batch_size_gets_one_text_at_a_time(trained, monkeypatch):
    _, member, tokenise = trained
    run = onnxruntime.InferenceSession.run

    def uneven(*arguments):
        [scores] = run(*arguments)
        return [np.nextafter(scores, np.inf) if len(scores) == 5 else scores]

    tokens = tokenise(UNSEEN.texts[:5])
    expected = member.score(tokens)
    monkeypatch.setattr(onnxruntime.InferenceSession, "run", uneven)
    assert type(member)(member.parts).score(tokens).tobytes() == expected.tobytes()


def test_recurrence_is_one_fused_operator(trained):
    draft, member, _ = trained
    operators = [
        node.op_type for node in onnx.load_from_string(member.parts.files[GRAPH]).graph.node
    ]
    assert operators.count("LSTM") == (draft.network.name != "dnn")


@pytest.mark.parametrize(("vectors", "whole"), [("cbow", 200), ("tfidf", 25)])
def test_reduction_narrows_the_input_of_dnn(corpus, vectors, whole):
    def width(reduce):
        recipe = replace(corpus.recipe, vectors=vectors, reduce=reduce)
        draft = fitter_class("dnn")(replace(corpus, recipe=recipe)).draft(np.arange(60))
        return draft.network.inputs[0].shape[1]

    assert (width(None), width(5)) == (whole, 5)


@pytest.mark.parametrize("name", ["dnn", "rcnn"])
def test_a_glove_file_gives_meaning_to_words_that_the_data_lacks(name, tmp_path):
    lines = [
        f"{word} {' '.join(str(int(axis == topic)) for axis in TOPICS)}"
        for (topic, words), unseen in zip(TOPICS.items(), ["oats", "jury", "yacht"], strict=True)
        for word in [*words.split(), unseen]
    ]
    (tmp_path / "glove.txt").write_text("\n".join(lines))
    corpus = corpus_of(*examples(60), preset="accurate", vectors_file=tmp_path / "glove.txt")
    member = fitter_class(name)(corpus).fit(np.arange(60))
    scores = member.score(corpus.vocabulary.tokeniser()(["oats oats", "jury jury", "yacht yacht"]))
    assert scores.argmax(1).tolist() == [0, 1, 2]
