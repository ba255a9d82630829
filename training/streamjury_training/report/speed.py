"""How many texts a model labels in a second of one core, on this machine."""

from collections.abc import Callable
from time import process_time

import numpy as np

from streamjury.model import Model
from streamjury_training.evaluation.trial import Trial

_TEXTS, _TEXTS_FOR_THE_CASCADE, _SECONDS = 2000, 32, 0.2


def texts_a_second(model: Model, trial: Trial) -> float:
    """The cascade counts by its share in the trial: the model is surer of texts it trained on."""
    texts = trial.examples.texts[:: 1 + len(trial.examples.texts) // _TEXTS]
    part, tokens = next(model.tokenise(texts))
    first, cascade = model.jury.first, model.jury.cascade
    seconds = _seconds(lambda: first.probabilities(next(model.tokenise(texts[part]))[1]))
    each = seconds / tokens.size
    if cascade:
        few = tokens.select(np.arange(min(tokens.size, _TEXTS_FOR_THE_CASCADE)))
        each += trial.marks.cascaded.mean() * _seconds(lambda: cascade.scores(few)) / few.size
    return 1 / each


def _seconds(work: Callable[[], object]) -> float:
    work()  # the first call loads the kernels
    started, rounds = process_time(), 0
    while (spent := process_time() - started) < _SECONDS:
        work()
        rounds += 1
    return spent / rounds
