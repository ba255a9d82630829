"""What a model records of its own data, so that the worker can tell when a stream drifts."""

from typing import Any

from streamjury.kernels import Array
from streamjury_training.corpus import Corpus


def usual(corpus: Corpus, rows: Array, probabilities: Array) -> dict[str, Any]:
    """`probabilities` are for these rows of the corpus, from members that did not train on them."""
    return {}
