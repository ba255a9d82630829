"""What `dnn`, `rcnn` and `bilstm` read of a text: its terms, each with a weight.

Training compiles normalisation into a table that gives each vocabulary row its term, or MISSING.
"""

from typing import NamedTuple

import numpy as np

from streamjury.kernels import Array, kernel
from streamjury.members.member import Parts
from streamjury.text.features import term_weights
from streamjury.text.keys import MISSING
from streamjury.text.sampling import sample
from streamjury.text.tokens import Tokens

# The term that opens every sequence, so that none is empty. No word has it.
START = 0


class Runs(NamedTuple):
    """Text i has `terms[bounds[i]:bounds[i + 1]]`."""

    terms: Array
    weights: Array
    bounds: Array

    def padded(self, texts: Array) -> tuple[Array, Array]:
        """A row of terms and a row of weights for each of these texts. Padding weighs 0."""
        starts, ends = self.bounds[texts, None], self.bounds[texts + 1, None]
        places = starts + np.arange((ends - starts).max())
        real = places < ends
        places *= real
        return self.terms[places], self.weights[places] * real


class Terms(NamedTuple):
    of_row: Array
    idf: Array | None  # None where every occurrence of a term weighs the same

    @classmethod
    def from_parts(cls, parts: Parts) -> "Terms":
        return cls(parts.arrays["terms"], parts.arrays.get("idf"))

    def arrays(self) -> dict[str, Array]:
        return {"terms": self.of_row} | ({} if self.idf is None else {"idf": self.idf})

    def normalise(self, tokens: Tokens) -> Tokens:
        """Only the tokens that have a term, with the term for a row."""
        terms = np.where(tokens.rows == MISSING, MISSING, self.of_row[tokens.rows])
        return tokens._replace(rows=terms).keep(terms != MISSING)

    def bags(self, tokens: Tokens, norm: int) -> Runs:
        """Each text's weights have length 1 in this norm. With norm 1, they give a mean."""
        tokens = self.normalise(tokens)
        weights = np.ones(len(tokens.rows), np.float32)
        if self.idf is not None:
            weights = term_weights(tokens.rows, tokens.bounds) * self.idf[tokens.rows]
        texts = np.repeat(np.arange(tokens.size), np.diff(tokens.bounds))
        lengths = np.bincount(texts, weights**norm) ** (1 / norm)
        return Runs(tokens.rows, (weights / lengths[texts]).astype(np.float32), tokens.bounds)

    def sequences(self, tokens: Tokens, limit: int) -> Runs:
        """For each text, START and then at most `limit` terms."""
        tokens = sample(self.normalise(tokens), limit)
        terms, bounds = tokens.rows, tokens.bounds
        weights = np.ones(len(terms), np.float32)
        if self.idf is not None:
            weights = _at_every_place(term_weights(terms, bounds), terms) * self.idf[terms]
        return Runs(
            np.insert(terms, bounds[:-1], START),
            np.insert(weights, bounds[:-1], 1),
            bounds + np.arange(len(bounds)),
        )


@kernel
def _at_every_place(weights: Array, terms: Array) -> Array:
    """Copy the weight that a term has at its first place in a text to its later places."""
    latest = np.empty(terms.max() + 1 if len(terms) else 0, np.float32)
    copied = np.empty_like(weights)
    for at in range(len(terms)):
        if weights[at] != 0:
            latest[terms[at]] = weights[at]
        copied[at] = latest[terms[at]]
    return copied
