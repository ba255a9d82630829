"""Trials with no model behind them."""

import numpy as np

from streamjury_training.evaluation import Trial


def trial_of(targets, votes, confidence=0.8, labels=None, texts=None):
    targets, votes = np.asarray(targets, int), np.asarray(votes, int)
    confidence, never = np.broadcast_to(confidence, len(votes)), np.zeros(len(votes), bool)
    return Trial(
        labels or [f"label {number}" for number in range(max(targets.max(), votes.max()) + 1)],
        texts or ["a text"] * len(votes),
        targets,
        votes,
        confidence,
        belief=np.where(targets == votes, confidence, 1 - confidence),
        uncertain=never,
        cascaded=never,
        members={"ngram": votes},
    )
