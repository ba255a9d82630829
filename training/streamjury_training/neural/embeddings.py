"""Word vectors from an encoder's table of word pieces. They need no pass through the network."""

import numpy as np
from safetensors import safe_open

from streamjury.kernels import Array
from streamjury.members.encoder import Pieces
from streamjury.text.idioms import gloss
from streamjury_training.corpus import Corpus
from streamjury_training.neural.pretrained import WEIGHTS, Pretrained

_PIECES_OF_A_WORD = 12


def spelled_words(corpus: Corpus) -> list[str]:
    """The vocabulary as an encoder should read it, with each emoji by its name."""
    return [gloss(word).lower() for word in corpus.vocabulary.as_written]


def pieces_of(words: list[str], pretrained: Pretrained) -> list[Array]:
    return list(map(Pieces(pretrained.pieces, _PIECES_OF_A_WORD).of_text, words))


def embeddings(words: list[Array], pretrained: Pretrained) -> Array:
    """For each word, the mean of its pieces' rows, without the marks at its start and end."""
    with safe_open(pretrained.folder / WEIGHTS, "numpy") as weights:
        names = weights.keys()
        name = next(name for name in names if name.endswith("word_embeddings.weight"))
        table = weights.get_tensor(name).astype(np.float32, copy=False)
    return np.array([table[word[1:-1] if len(word) > 2 else word].mean(0) for word in words])


def whitened(vectors: Array) -> Array:
    """At unit length, with the directions evened out, so that a few do not drown the rest."""
    vectors = vectors - vectors.mean(0)
    variances, directions = np.linalg.eigh(vectors.T @ vectors)
    vectors = vectors @ directions / np.sqrt(variances + 0.3 * variances.mean())
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
