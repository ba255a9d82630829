"""Fitting the floors under which a verdict is `uncertain`."""

import numpy as np

from streamjury.ensemble.doubt import Doubt, known_shares, likeness
from streamjury_training.corpus import Corpus
from streamjury_training.ensemble.heldout import Heldout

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
