"""Trials with no model behind them."""

import numpy as np

from streamjury_training.data.examples import Examples
from streamjury_training.evaluation.trial import Marks, Trial


def trial_of(targets, votes, confidence=0.8, labels=None):
    targets, votes = np.asarray(targets, int), np.asarray(votes, int)
    confidence, never = np.broadcast_to(confidence, len(votes)), np.zeros(len(votes), bool)
    belief = np.where(targets == votes, confidence, 1 - confidence)
    labels = labels or [f"label {number}" for number in range(max(*targets, *votes) + 1)]
    examples = Examples(["a text"] * len(votes), [labels[target] for target in targets])
    marks = Marks(targets, votes, confidence, belief, never, never, never)
    return Trial(labels, examples, marks, {"ngram": votes})
