"""How `tally` scores. Workers import this, so it imports nothing of training's."""

import numpy as np

from streamjury.members.member import Member
from streamjury.text.keys import MISSING
from streamjury.text.tokens import Tokens


class Tally(Member):
    def score(self, tokens: Tokens) -> np.ndarray:
        """A row for each text, and a column for each label."""
        table = self.parts.arrays["words"]
        texts, words = known_words(tokens)
        scores = np.zeros((tokens.size, table.shape[1]), np.float32)
        np.add.at(scores, texts, table[words])
        return scores


def known_words(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """For each token that is in the vocabulary: its text, and its row there."""
    texts = np.repeat(np.arange(tokens.size), np.diff(tokens.bounds))
    known = tokens.rows != MISSING
    return texts[known], tokens.rows[known]
