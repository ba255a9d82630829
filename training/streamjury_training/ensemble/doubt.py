"""Fitting the floors under which a verdict is `uncertain`."""

import numpy as np

from streamjury.ensemble.doubt import Doubt, known_shares
from streamjury_training.corpus import Corpus

_UNFAMILIAR_SHARE = 0.005
_HIGHEST_FLOOR = 0.5


def fit_doubt(corpus: Corpus) -> Doubt:
    shares = known_shares(corpus.tokens.rows, corpus.tokens.kinds, corpus.tokens.bounds)
    floor = float(np.quantile(shares, _UNFAMILIAR_SHARE, method="lower")) - 0.01
    return Doubt(known_share=float(np.clip(floor, 0, _HIGHEST_FLOOR)))
