"""A batch of tokenised texts: what every member scores."""

from typing import NamedTuple

import numpy as np

from streamjury.kernels import Array

# Kinds up to EMOTICON say something; the rest are only the frame of a text.
WORD, NEGATOR, CONTRAST, EMOJI, EMOTICON, NUMBER, PUNCTUATION, LINK, MENTION, FIELD, STYLE = range(
    11
)


class Tokens(NamedTuple):
    """The first six arrays have an entry for each token. Text i has `bounds[i]:bounds[i + 1]`."""

    keys: Array
    rows: Array  # in the vocabulary, or MISSING
    kinds: Array
    negated: Array
    starts: Array  # in `plain` and `written`
    ends: Array
    bounds: Array
    plain: Array  # code points in lower case, without accents
    written: Array

    @property
    def size(self) -> int:
        """The number of texts."""
        return len(self.bounds) - 1

    def span(self, text: int) -> range:
        return range(self.bounds[text], self.bounds[text + 1])

    def word(self, token: int) -> str:
        """The token as members know it."""
        return _spell(self.plain[self.starts[token] : self.ends[token]])

    def as_written(self, token: int) -> str:
        """The token with its capitals and accents."""
        return _spell(self.written[self.starts[token] : self.ends[token]])

    def select(self, texts: Array) -> "Tokens":
        """These texts only, in this order."""
        lengths = self.bounds[texts + 1] - self.bounds[texts]
        bounds = np.concatenate(([0], np.cumsum(lengths)))
        chosen = np.repeat(self.bounds[texts] - bounds[:-1], lengths) + np.arange(bounds[-1])
        return self._take(chosen, bounds)

    def keep(self, mask: Array) -> "Tokens":
        """The same texts, with only the tokens for which `mask` is true."""
        chosen = np.flatnonzero(mask)
        return self._take(chosen, np.searchsorted(chosen, self.bounds))

    def followed_by(self, more: "Tokens") -> "Tokens":
        moved = more._replace(
            starts=more.starts + len(self.plain),
            ends=more.ends + len(self.plain),
            bounds=more.bounds[1:] + len(self.keys),
        )
        return Tokens(*map(np.concatenate, zip(self, moved, strict=True)))

    def _take(self, chosen: Array, bounds: Array) -> "Tokens":
        keys, rows, kinds, negated, starts, ends = (column[chosen] for column in self[:6])
        return Tokens(keys, rows, kinds, negated, starts, ends, bounds, self.plain, self.written)


def _spell(points: Array) -> str:
    return points.tobytes().decode("utf-32-le")
