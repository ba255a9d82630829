"""The trial that a model must pass before it is promoted, and again before a worker uses it."""

from pathlib import Path

import numpy as np

from streamjury.bundle.folder import damaged
from streamjury.ensemble.drift import by_signal, new_tally
from streamjury.errors import ModelError
from streamjury.intake.readings import Kind
from streamjury.model import Model, load
from streamjury.router import ready

_PROBES = ["What a great day! :) #sun", "not good", "", "Ñandú 你好 🙂 https://example.org 3.5"]


def checked(name: str | Path, kind: Kind | None = None) -> Model:
    """The model, once it has shown that it can do all that a worker asks of it."""
    try:
        model = ready(kind, name) if kind else load(name)
        model.warm_up()
        sums = model.judge(_PROBES).probabilities.sum(1)
        usual = {signal: len(it) for signal, it in (model.training.get("usual") or {}).items()}
    except ModelError:
        raise
    except Exception as error:
        # Checksums show that the files are as they were written, and not that they make sense.
        raise damaged(Path(name), f"{type(error).__name__}: {error}") from error
    if not np.allclose(sums, 1, atol=1e-3):
        raise damaged(Path(name), "its scores are not probabilities")
    expected = {signal: len(it) for signal, it in by_signal(new_tally(len(model.labels))).items()}
    if usual and usual != expected:
        raise damaged(Path(name), "its baseline for drift does not fit its labels")
    return model
