"""The words that weighed most: those whose removal most lowers the odds of the verdict."""

from typing import TypedDict

import numpy as np

from streamjury.ensemble.jury import Stage
from streamjury.kernels import Array
from streamjury.text.keys import MISSING
from streamjury.text.tokens import EMOJI, EMOTICON, Tokens

WORDS_SHOWN = 5
_WORDS_TRIED = 100
_TOKENS_AT_ONCE = 200_000


class Evidence(TypedDict):
    word: str
    weight: float


def evidence(stage: Stage, tokens: Tokens, text: int, label: int) -> list[Evidence]:
    """A weight is in log-odds, as the first stage sees them. The heaviest word comes first."""
    tokens = tokens.select(np.array([text]))
    owners = _owners(tokens)
    tried = _candidates(tokens, owners)
    if not len(tried):
        return []
    parts = min(len(tried), 1 + len(tried) * len(owners) // _TOKENS_AT_ONCE)
    without = [
        _log_odds(stage, _without_each(tokens, owners, owners[some]), label)
        for some in np.array_split(tried, parts)
    ]
    weights = (_log_odds(stage, tokens, label) - np.concatenate(without)).round(3)
    return [
        {"word": tokens.as_written(tried[at]), "weight": float(weights[at])}
        for at in np.argsort(-weights, kind="stable")[:WORDS_SHOWN]
        if weights[at] > 0
    ]


def _owners(tokens: Tokens) -> Array:
    """Each token's key, but the emoji's key for a token that only stands for that emoji."""
    owners = tokens.keys.copy()
    stand_ins = (tokens.kinds[:-1] == EMOJI) & (tokens.starts[1:] < tokens.starts[:-1])
    stand_ins &= tokens.kinds[1:] <= EMOTICON
    owners[1:][stand_ins] = tokens.keys[:-1][stand_ins]
    return owners


def _candidates(tokens: Tokens, owners: Array) -> Array:
    """The first token of each word. In a long text, of those that are frequent for their rank."""
    _, firsts, counts = np.unique(owners, return_index=True, return_counts=True)
    rows = tokens.rows[firsts]
    salience = np.log1p(counts) * np.log(np.where(rows == MISSING, 1000, rows + 2))
    firsts = firsts[np.argsort(-salience, kind="stable")]
    return firsts[tokens.kinds[firsts] <= EMOTICON][:_WORDS_TRIED]


def _without_each(tokens: Tokens, owners: Array, left_out: Array) -> Tokens:
    copies = tokens.select(np.zeros(len(left_out), np.int64))
    return copies.keep((owners != left_out[:, None]).ravel())


def _log_odds(stage: Stage, tokens: Tokens, label: int) -> Array:
    shares = stage.probabilities(tokens) + 1e-300
    return np.log(shares[:, label]) - np.log(np.delete(shares, label, axis=1).sum(1))
