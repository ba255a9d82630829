"""What a frozen encoder makes of words and of texts, as vectors."""

from functools import cache

import numpy as np
from onnxruntime import InferenceSession
from sklearn.linear_model import Ridge

from streamjury.kernels import Array
from streamjury.members.onnx_runtime import open_graph
from streamjury.text.keys import MISSING, build_index, find_all, keys_of
from streamjury_training.cache.slots import Slot, VectorStore
from streamjury_training.corpus import Corpus
from streamjury_training.linear.classifiers import Linear
from streamjury_training.neural.bert import Bert, embed
from streamjury_training.neural.bert_graph import bert_graph
from streamjury_training.neural.embeddings import embeddings, pieces_of, spelled_words
from streamjury_training.neural.pretrained import Pretrained

PIECES_OF_A_TWEET = 128
_FEWEST_WORDS, _WORDS_PER_TEXT, _MOST_WORDS = 8000, 4, 50_000


def word_views(corpus: Corpus, pretrained: Pretrained) -> list[Array]:
    """Two rows for each word of the vocabulary: what goes into the encoder, and what comes out.

    The second is slow to make, so a rare word's is estimated from the first.
    """
    words = spelled_words(corpus)
    pieces = pieces_of(words, pretrained)
    inputs = embeddings(pieces, pretrained)
    texts = corpus.tokens.size + corpus.unlabelled.size
    most = int(np.clip(_WORDS_PER_TEXT * texts, _FEWEST_WORDS, _MOST_WORDS))
    slot = Slot("words", pretrained.identity, corpus.lang)
    outputs = _encoded_once(pretrained, pieces[:most], keys_of(words[:most]), slot)
    estimate = Ridge(0.01).fit(inputs[:most], outputs).predict(inputs)
    return [inputs, np.vstack([outputs, estimate[most:]])]


def _encoded_once(pretrained: Pretrained, texts: list[Array], keys: Array, slot: Slot) -> Array:
    """Most words are common to all data in a language, so only new ones are encoded."""
    width = pretrained.config["hidden_size"]
    kept = slot.load() or {"keys": keys[:0], "vectors": np.empty((0, width), np.float16)}
    new = np.flatnonzero(find_all(build_index(kept["keys"]), keys) == MISSING)
    if len(new):
        vectors = embed(Bert(pretrained), [texts[row] for row in new], "Encoding words")
        kept = {
            "keys": np.concatenate([kept["keys"], keys[new]]),
            "vectors": np.concatenate([kept["vectors"], vectors.astype(np.float16)]),
        }
        slot.save(kept)
    return kept["vectors"][find_all(build_index(kept["keys"]), keys)].astype(np.float32)


def encoded_texts(texts: list[Array], pretrained: Pretrained) -> Array:
    """For each text of word pieces, the vector of the frozen encoder as it is served."""

    @cache
    def graph() -> InferenceSession:
        bert = Bert(pretrained)
        no_head = Linear(np.eye(bert.width, dtype=np.float32), np.zeros(bert.width, np.float32))
        return open_graph(bert_graph(bert, no_head))

    return VectorStore("texts", pretrained.identity).vectors(
        texts, lambda pieces: graph().run(None, {"pieces": pieces})[0][0], "Encoding texts"
    )
