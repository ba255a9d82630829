"""Fitting a combiner by its name."""

from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax as plain_softmax

from streamjury.ensemble.calibration import softmax
from streamjury.ensemble.combiners import COMBINERS, Combiner, SoftVote, Stacking, Vote
from streamjury.errors import SettingsError
from streamjury.members.member import Parts
from streamjury_training.ensemble.calibration import fit_temperature
from streamjury_training.ensemble.heldout import Heldout
from streamjury_training.ensemble.stacking import fit_meta_model
from streamjury_training.evaluation.metrics import calibration_error, log_loss

SCALE = {"N+": -2, "N": -1, "NEU": 0, "P": 1, "P+": 2, "NONE": None}
_TIES = {"vote-neu": "NEU", "vote-none": "NONE"}
_MOST_REPEATS = 25


def fit_combiner(name: str, heldout: Heldout, labels: list[str]) -> Combiner:
    settings = {"name": name, **tie_break(name, labels)}
    if name == "stacking":
        return calibrated(Stacking(Parts(fit_meta_model(heldout)._asdict(), settings)), heldout)
    settings |= _soft_vote(heldout)
    if name == "soft-vote":
        return calibrated(SoftVote(Parts(settings=settings)), heldout)
    votes = (Vote(Parts(settings=settings | {"flattening": by})) for by in (2, 4, 8, 16, 32))
    return min(
        (calibrated(vote, heldout) for vote in votes),
        key=lambda vote: calibration_error(heldout.targets, vote.probabilities(heldout.columns)),
    )


def calibrated(combiner: Combiner, heldout: Heldout) -> Combiner:
    temperature = fit_temperature(combiner.logits(heldout.columns), heldout.targets)
    settings = combiner.parts.settings | {"temperature": temperature}
    return type(combiner)(Parts(combiner.parts.arrays, settings))


def calibrated_also_on(validation: Heldout, combiner: Combiner, heldout: Heldout) -> Combiner:
    """Validation rows count as much as all the others, unless they are very few."""
    size = min(len(heldout.targets), _MOST_REPEATS * len(validation.targets))
    more = validation.at(np.arange(size) % len(validation.targets))
    scores = {name: np.vstack([own, more.scores[name]]) for name, own in heldout.scores.items()}
    targets = np.concatenate([heldout.targets, more.targets])
    return calibrated(combiner, Heldout(scores, targets, np.ones(len(targets))))


def tie_break(name: str, labels: list[str]) -> dict[str, Any]:
    """Where the data lacks the label that a tie would go to, the other neutral one serves."""
    if name not in COMBINERS:
        raise SettingsError(f"there is no combiner {name!r}; choose from {', '.join(COMBINERS)}")
    if name not in (*_TIES, "vote-ordinal"):
        return {}
    if foreign := [label for label in labels if label not in SCALE]:
        raise SettingsError(
            f"the combiner {name} needs labels among {', '.join(SCALE)}, but the data has "
            f"{foreign}; rename them, or use --combiner vote"
        )
    if name == "vote-ordinal":
        return {"scale": [SCALE[label] for label in labels]}
    neutral = [label for label in (_TIES[name], "NEU", "NONE") if label in labels]
    return {"tie": labels.index(neutral[0])} if neutral else {}


def _soft_vote(heldout: Heldout) -> dict[str, list[float]]:
    temperatures = [fit_temperature(scores, heldout.targets) for scores in heldout.columns]
    shares = np.stack(list(map(softmax, heldout.columns, temperatures)), axis=-1)

    def loss(values: np.ndarray) -> float:
        mixed = log_loss(heldout.targets, shares @ plain_softmax(values), heldout.weights)
        return mixed + values @ values / len(shares)

    weights = plain_softmax(minimize(loss, np.zeros(len(temperatures))).x)
    return {"temperatures": temperatures, "weights": weights.tolist()}
