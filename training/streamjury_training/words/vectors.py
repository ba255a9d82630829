"""Word vectors for a corpus's vocabulary: trained by gensim's CBOW, or read from a file."""

from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import KeyedVectors, Word2Vec
from gensim.models.fasttext import load_facebook_vectors
from smart_open import open as open_any

from streamjury.errors import DataError
from streamjury.kernels import Array
from streamjury.text.keys import MISSING
from streamjury.text.tokens import Tokens
from streamjury_training.cache.slots import Slot
from streamjury_training.corpus import Corpus

DIMENSIONS, WINDOW = 200, 5
_MINIMUM_COUNT = 10
_TOKENS_PER_COUNT = 200_000
_TOKENS_TO_READ = 8_000_000
_LONGEST_SENTENCE = 10_000  # gensim ignores the rest of a longer one


def word_vectors(corpus: Corpus) -> Array:
    """A row for each word of the vocabulary. A word that has no vector gets zeros."""
    path = corpus.recipe.vectors_file
    if path is None:
        return _cbow(corpus)
    found = _read(path)
    vectors = np.zeros((len(corpus.vocabulary), found.vector_size), np.float32)
    spellings = zip(corpus.vocabulary.as_written, corpus.vocabulary.words, strict=True)
    for row, (written, plain) in enumerate(spellings):
        for word in (written.lower(), plain, written, written.capitalize()):
            if word in found:
                vectors[row] = found[word]
                break
    if not vectors.any():
        raise DataError(f"{path} has a vector for none of the data's words; check its language")
    return vectors


def _cbow(corpus: Corpus) -> Array:
    """Kept on disk, since several members ask for them."""
    texts = (corpus.tokens, corpus.unlabelled)
    slot = Slot(
        "cbow",
        f"{corpus.recipe.seed} {len(corpus.vocabulary)} {DIMENSIONS} {WINDOW} {_TOKENS_TO_READ}",
        *(array for tokens in texts for array in (tokens.rows, tokens.bounds)),
    )
    if not (kept := slot.load()):
        kept = {"vectors": _train_cbow(corpus)}
        slot.save(kept)
    return kept["vectors"]


def _train_cbow(corpus: Corpus) -> Array:
    """The paper's settings, with a lower minimum count and more passes on a small corpus."""
    sentences = _sentences(corpus.tokens) + _sentences(corpus.unlabelled)
    size = sum(map(len, sentences))
    model = Word2Vec(
        vector_size=DIMENSIONS,
        window=WINDOW,
        hs=1,
        negative=0,
        min_count=int(np.clip(size // _TOKENS_PER_COUNT, 1, _MINIMUM_COUNT)),
        epochs=int(np.clip(_TOKENS_TO_READ // (size + 1), 5, 30)),
        seed=corpus.recipe.seed,
        workers=1,  # with more, the result would depend on the threads' timing
    )
    model.build_vocab(sentences)
    vectors = np.zeros((len(corpus.vocabulary), DIMENSIONS), np.float32)
    if len(model.wv) > 1:
        model.train(sentences, total_examples=len(sentences), epochs=model.epochs)
        vectors[np.array(model.wv.index_to_key, int)] = model.wv.vectors
    return vectors


def _sentences(tokens: Tokens) -> list[list[str]]:
    known = tokens.keep(tokens.rows != MISSING)
    names = np.arange(known.rows.max(initial=0) + 1).astype(str).astype(object)
    return [
        names[known.rows[start : min(start + _LONGEST_SENTENCE, span.stop)]].tolist()
        for span in map(known.span, range(known.size))
        for start in span[::_LONGEST_SENTENCE]
    ]


def _read(path: Path) -> Any:
    """word2vec's text or binary format, GloVe's, or fastText's .vec or .bin; gzipped or not."""
    try:
        with open_any(path, "rb") as file:
            first_line = file.readline(100_000)
        if first_line.startswith(b"\xba\x16\x4f\x2f"):  # fastText's magic number
            return load_facebook_vectors(path)
        return KeyedVectors.load_word2vec_format(
            path,
            binary=".bin" in path.suffixes,
            no_header=len(first_line.split()) != 2,
            unicode_errors="replace",
        )
    except (OSError, ValueError, EOFError) as error:
        raise DataError(
            f"{path} cannot be read as word2vec, GloVe or fastText vectors: {error}"
        ) from error
