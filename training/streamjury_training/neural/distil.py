"""What a frozen encoder makes of words and of texts, as vectors."""

import numpy as np

from streamjury.kernels import Array
from streamjury.members.encoder import Pieces
from streamjury.text.idioms import gloss
from streamjury.text.keys import MISSING, build_index, find_all, keys_of
from streamjury.text.tokens import Tokens
from streamjury_training.cache import Slot
from streamjury_training.corpus import Corpus
from streamjury_training.neural.bert import Bert, embed
from streamjury_training.neural.pretrained import Pretrained

MAX_PIECES = 128
_PIECES_OF_A_WORD = 12


def word_views(corpus: Corpus, pretrained: Pretrained) -> list[Array]:
    """Two rows for each word of the vocabulary: what goes into the encoder, and what comes out."""
    words = [gloss(word).lower() for word in corpus.vocabulary.as_written]
    texts = list(map(Pieces(pretrained.pieces, _PIECES_OF_A_WORD).of_text, words))
    bert = Bert(pretrained)
    table = bert.named["embeddings.word_embeddings.weight"].numpy()
    inputs = np.array([table[text[1:-1] if len(text) > 2 else text].mean(0) for text in texts])
    slot = Slot("words", pretrained.identity, corpus.lang)
    return [inputs, _encoded_once(bert, texts, keys_of(words), slot)]


def _encoded_once(bert: Bert, texts: list[Array], keys: Array, slot: Slot) -> Array:
    """Most words are common to all data in a language, so only new ones are encoded."""
    kept = slot.load() or {"keys": keys[:0], "vectors": np.empty((0, bert.width), np.float16)}
    new = np.flatnonzero(find_all(build_index(kept["keys"]), keys) == MISSING)
    if len(new):
        vectors = embed(bert, [texts[row] for row in new], "Encoding words").astype(np.float16)
        kept = {
            "keys": np.concatenate([kept["keys"], keys[new]]),
            "vectors": np.concatenate([kept["vectors"], vectors]),
        }
        slot.save(kept)
    return kept["vectors"][find_all(build_index(kept["keys"]), keys)].astype(np.float32)


def encoded_texts(tokens: Tokens, pretrained: Pretrained) -> Array:
    """The frozen encoder's vector for each text, kept on disk."""
    texts = Pieces(pretrained.pieces, MAX_PIECES).of_tokens(tokens)
    slot = Slot("texts", pretrained.identity, np.concatenate(texts).tobytes())
    if not (kept := slot.load()):
        kept = {"vectors": embed(Bert(pretrained), texts, "Encoding texts").astype(np.float16)}
        slot.save(kept)
    return kept["vectors"].astype(np.float32)
