"""What a model records of its own data, so that the worker can tell when a stream drifts."""

import numpy as np

from streamjury.ensemble.doubt import known_shares
from streamjury.ensemble.drift import add_to, by_signal, new_tally
from streamjury.kernels import Array
from streamjury.text.keys import MISSING
from streamjury_training.corpus import Corpus
from streamjury_training.words.vocabulary import common_words


def fit_usual(corpus: Corpus, probabilities: Array) -> dict[str, list[int]]:
    """`probabilities` are the whole jury's, for texts that no member trained on."""
    tally = new_tally(len(corpus.labels))
    add_to(tally, np.ascontiguousarray(probabilities, float), _known_as_if_new(corpus))
    return {signal: counts.tolist() for signal, counts in by_signal(tally).items()}


def _known_as_if_new(corpus: Corpus) -> Array:
    """Each text's share of words that the vocabulary would hold without that text's help."""
    tokens = corpus.tokens
    keys = np.concatenate([tokens.keys, corpus.unlabelled.keys])
    distinct, word_of, in_all = np.unique(keys, return_inverse=True, return_counts=True)
    word_of = word_of[: len(tokens.keys)]
    text_of = np.repeat(np.arange(tokens.size), np.diff(tokens.bounds))
    _, use_of, in_own = np.unique(
        text_of * len(distinct) + word_of, return_inverse=True, return_counts=True
    )
    common = np.isin(distinct, corpus.vocabulary.tokeniser()(common_words(corpus.lang)).keys)
    known = common[word_of] | (in_all[word_of] - in_own[use_of] > 1)
    return known_shares(np.where(known, tokens.rows, MISSING), tokens.kinds, tokens.bounds)
