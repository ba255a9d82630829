"""Fitting the floors under which a verdict is `uncertain`."""

from dataclasses import replace

import numpy as np

from streamjury.ensemble.doubt import Doubt, known_shares, likeness
from streamjury.ensemble.jury import Hearing, Jury
from streamjury.kernels import Array
from streamjury.text.tokens import Tokens
from streamjury_training.corpus import Corpus
from streamjury_training.ensemble.heldout import Heldout
from streamjury_training.evaluation.precision import lowest_floor
from streamjury_training.splits import without_repeats

_UNFAMILIAR_SHARE = 0.005
_HIGHEST_FLOOR = 0.5
_UNLIKE_SHARE = 0.05


def fit_doubt(corpus: Corpus, heldout: Heldout) -> Doubt:
    """Any tweet has some sentiment, but a document may be on none of the topics."""
    shares = known_shares(corpus.tokens.rows, corpus.tokens.kinds, corpus.tokens.bounds)
    floor = float(np.quantile(shares, _UNFAMILIAR_SHARE, method="lower")) - 0.01
    known_share = float(np.clip(floor, 0, _HIGHEST_FLOOR))
    if corpus.recipe.kind == "tweets":
        return Doubt(known_share)
    return Doubt(known_share, float(np.quantile(likeness(heldout.scores), _UNLIKE_SHARE)))


def fit_confidence(
    doubt: Doubt,
    target: float | None,
    tokens: Tokens,
    first_scores: dict[str, Array],
    probabilities: Array,
    targets: Array,
) -> Doubt:
    """Add the floor above which the target's share of these held-out verdicts is surely right."""
    if target is None:
        return doubt
    hearing = Hearing(probabilities, first_scores, np.empty(0, int), {})
    return replace(doubt, confidence=lowest_floor(*_sure(doubt, tokens, hearing, targets), target))


def raise_confidence(
    doubt: Doubt, target: float | None, jury: Jury, tokens: Tokens, targets: Array
) -> Doubt:
    """Validation rows may be too few to prove a floor, but can show that it is too low.

    It then rises until they pass the target by one standard error.
    """
    if target is None:
        return doubt
    confidence, right = _sure(doubt, tokens, jury.hear(tokens), targets)
    if right.sum() >= target * len(right):
        return doubt
    return replace(doubt, confidence=lowest_floor(confidence, right, target, deviations=1))


def _sure(doubt: Doubt, tokens: Tokens, hearing: Hearing, targets: Array) -> tuple[Array, Array]:
    """For the texts that are not uncertain yet: the confidence, and whether each is right."""
    uncertain = doubt.uncertain(known_shares(tokens.rows, tokens.kinds, tokens.bounds), hearing)
    rows, shares = without_repeats(tokens, targets), hearing.probabilities
    sure = rows[~uncertain[rows]]
    return shares.max(1)[sure], (shares.argmax(1) == targets)[sure]
