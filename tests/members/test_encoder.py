import shutil
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from huggingface_hub import hf_hub_download

from made_up import tweets
from streamjury.errors import DataError
from streamjury.members.encoder import Pieces
from streamjury.members.onnx_runtime import open_graph
from streamjury_training.corpus import build_corpus
from streamjury_training.linear.classifiers import Linear
from streamjury_training.members.encoder import EncoderFitter
from streamjury_training.members.fitter import NotAtHand
from streamjury_training.members.static import StaticFitter
from streamjury_training.neural import fine_tune
from streamjury_training.neural.bert import Bert, embed
from streamjury_training.neural.bert_graph import bert_graph
from streamjury_training.neural.pretrained import find_encoder
from streamjury_training.recipe import Recipe

pytestmark = pytest.mark.usefixtures("own_cache")
SENTENCES = ["The tram was late again.", "What a lovely morning by the river, thank you all!"]


def corpus_for(encoder, kind="tweets", unlabelled=()):
    recipe = Recipe(kind, lang="en", encoder=encoder and str(encoder))
    return build_corpus(recipe, *tweets(96), unlabelled)


@pytest.fixture(scope="module")
def minilm():
    """Our forward pass, some word pieces, and what the model's published ONNX makes of them."""
    try:
        pretrained = find_encoder(corpus_for(None, "documents"))
        published = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    except (NotAtHand, OSError):
        pytest.skip("needs all-MiniLM-L6-v2 from Hugging Face")
    texts = list(map(Pieces(pretrained.pieces, 64).of_text, SENTENCES))
    session, expected = onnxruntime.InferenceSession(published), []
    for ids in (text[None].astype(np.int64) for text in texts):
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        expected.append(session.run(None, inputs)[0][0].mean(0))
    return Bert(pretrained), texts, np.array(expected)


def test_a_padded_batch_gives_the_published_model_s_vectors(minilm):
    bert, texts, expected = minilm
    assert np.allclose(embed(bert, texts, "Encoding"), expected, atol=1e-4)


def test_the_int8_graph_stays_close_to_the_published_model(minilm):
    bert, texts, expected = minilm
    identity = Linear(np.eye(bert.width, dtype=np.float32), np.zeros(bert.width, np.float32))
    graph = open_graph(bert_graph(bert, identity))
    for text, wanted in zip(texts, expected, strict=True):
        assert np.corrcoef(graph.run(None, {"pieces": text})[0][0], wanted)[0, 1] > 0.97


def test_an_interrupted_run_goes_on_to_the_same_weights(tiny_encoder, tmp_path, monkeypatch):
    corpus, rows, done = corpus_for(tiny_encoder), np.arange(96), []
    whole = EncoderFitter(corpus).fit(rows).score(corpus.tokens)

    def at_most_ten(batches, doing):
        for count, batch in enumerate(batches):
            if count == 10:
                raise KeyboardInterrupt
            done.append(batch)
            yield batch

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(fine_tune, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(fine_tune, "steps", at_most_ten)
    with pytest.raises(KeyboardInterrupt):
        EncoderFitter(corpus).fit(rows)
    assert np.array_equal(EncoderFitter(corpus).fit(rows).score(corpus.tokens), whole)
    assert len(done) == 6 * 96 // fine_tune.BATCH


def test_unlabelled_texts_bring_static_closer_to_the_frozen_encoder(tiny_encoder):
    texts, labels = tweets(12)
    more, unseen = tweets(2000, seed=1)[0], tweets(300, seed=2)[0]

    def votes(kind, fitter, unlabelled=()):
        recipe = Recipe(kind, lang="en", encoder=str(tiny_encoder))
        corpus = build_corpus(recipe, texts, labels, unlabelled)
        member = fitter(corpus).fit(np.arange(12))
        return member.score(corpus.vocabulary.tokeniser()(unseen)).argmax(1)

    frozen = votes("documents", EncoderFitter)
    alone, taught = votes("tweets", StaticFitter), votes("tweets", StaticFitter, more)
    assert np.mean(taught == frozen) > np.mean(alone == frozen) + 0.1


def test_an_encoder_folder_that_lacks_a_file_is_named(tiny_encoder, tmp_path):
    folder = Path(shutil.copytree(tiny_encoder, tmp_path / "encoder"))
    (folder / "tokenizer.json").unlink()
    with pytest.raises(DataError, match=r"lacks tokenizer\.json") as caught:
        find_encoder(corpus_for(folder))
    assert not isinstance(caught.value, NotAtHand)
