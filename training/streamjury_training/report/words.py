"""The words that set each label's texts apart, and that the model also takes as signs of it."""

from collections import Counter

import numpy as np

from streamjury.kernels import Array
from streamjury.model import Model
from streamjury.text.tokens import EMOTICON
from streamjury_training.evaluation.trial import Trial

_ROWS_READ, _FEWEST_READ_OF_A_LABEL, _CHARACTERS_READ = 20_000, 50, 1500
_TRIED, _SHOWN = 30, 8


def telling_words(model: Model, trial: Trial) -> dict[str, list[str]]:
    random, most = np.random.default_rng(0), _ROWS_READ // len(model.labels)
    shares: dict[int, dict[str, float]] = {}
    for label in range(len(model.labels)):
        rows = random.permutation(np.flatnonzero(trial.marks.targets == label))
        rows = rows[: max(most, _FEWEST_READ_OF_A_LABEL)].tolist()
        if texts := [trial.examples.texts[row][:_CHARACTERS_READ] for row in rows]:
            shares[label] = _shares(model, texts)
    everywhere: Counter[str] = Counter()
    for own in shares.values():
        everywhere.update(own)

    telling = {}
    for label, own in shares.items():
        elsewhere = {word: (everywhere[word] - own[word]) / max(len(shares) - 1, 1) for word in own}
        apart = {
            word: (share - elsewhere[word]) / (share + elsewhere[word]) ** 0.5
            for word, share in own.items()
            if share > elsewhere[word]
        }
        tried = sorted(apart, key=apart.__getitem__, reverse=True)[:_TRIED]
        weights = _pull(model, tried, label) * [apart[word] for word in tried]
        best = np.argsort(-weights, kind="stable")[:_SHOWN]
        telling[model.labels[label]] = [tried[at] for at in best if weights[at] > 0]
    return telling


def _shares(model: Model, texts: list[str]) -> dict[str, float]:
    """The share of the texts that has each word, less one text: once may be chance."""
    holders: Counter[str] = Counter()
    for _, tokens in model.tokenise(texts):
        words = np.flatnonzero(tokens.kinds <= EMOTICON)
        text_of = tokens.bounds.searchsorted(words, "right")
        words = words[np.unique(text_of << 32 | tokens.keys[words], return_index=True)[1]]
        _, firsts, counts = np.unique(tokens.keys[words], return_index=True, return_counts=True)
        for token, count in zip(words[firsts].tolist(), counts.tolist(), strict=True):
            holders[tokens.as_written(token).lower()] += count
    return {word: (count - 1) / len(texts) for word, count in holders.items() if count > 1}


def _pull(model: Model, words: list[str], label: int) -> Array:
    """How far each word, alone, raises the label's probability over that of an empty text."""
    parts = [model.jury.first.probabilities(tokens) for _, tokens in model.tokenise(["", *words])]
    shares = np.concatenate(parts)[:, label]
    return shares[1:] - shares[0]
