"""How positive each emoticon is."""

import numpy as np

from streamjury.kernels import Array
from streamjury_training.words.vocabulary import Vocabulary

# The paper has four levels but gives no scores. With these, an emoticon alone is P+, P, N or N+.
LEVELS = {
    **dict.fromkeys([":d", "<3"], 0.8),
    **dict.fromkeys([":)", ";)", ":p"], 0.4),
    **dict.fromkeys([":/", ":("], -0.4),
    **dict.fromkeys([":'(", ">:("], -0.8),
}


def emoticon_levels(vocabulary: Vocabulary) -> Array:
    """For each word its level, or 0."""
    return np.array([LEVELS.get(word, 0) for word in vocabulary.words], np.float32)
