"""`lexicon` as the paper's System III: the sum of the tokens' polarities gives the label."""

import gzip
import math

import numpy as np
import orjson

from streamjury.kernels import Array
from streamjury.members.lexicon.normaliser import Normaliser
from streamjury.members.lexicon.senses import WordNet
from streamjury.members.member import Member, Parts
from streamjury.text.tokens import Tokens

DICTIONARY = "dictionary.json.gz"
TOKENS_READ = 300  # more than a tweet of 280 characters has
EXCLAMATION = 0.1

# The highest sum in each band: N+, N, NEU, NONE, NEU, P and P+.
_TOPS = np.array(
    [-0.45, math.nextafter(-0.209, -1), -0.05, math.nextafter(0.02, -1), 0.12, 0.6, math.inf]
)
_BOTTOMS = np.array([-math.inf, *_TOPS[:-1]])


class Rules(Member):
    """`lemmas` and `opinions` go by a word's row.

    `synset_scores` are SentiWordNet's and Q-WordNet's. `signs` scores emoticons and laughs, and
    `bands` gives each band's label.
    """

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        dictionary = orjson.loads(gzip.decompress(parts.files[DICTIONARY]))
        self._rows = {word: row for row, word in enumerate(dictionary["words"])}
        self._normalise = Normaliser(self._rows, dictionary["abbreviations"])
        self._wordnet = WordNet(parts.arrays)

    def score(self, tokens: Tokens) -> Array:
        return band_scores(self.polarities(tokens), np.array(self.parts.settings["bands"]))

    def polarities(self, tokens: Tokens) -> Array:
        spans = (tokens.span(text)[:TOKENS_READ] for text in range(tokens.size))
        sums = [sum(self._scores(list(self._normalise(tokens, span)))) for span in spans]
        # Rounded, or the error of a float could carry a sum over a threshold.
        return np.array(sums, float).round(4)

    def _scores(self, words: list[str]) -> list[float]:
        arrays, signs = self.parts.arrays, self.parts.settings["signs"]
        rows = {word: self._rows[word] for word in words if word in self._rows}
        lemmas = {word: int(arrays["lemmas"][row]) for word, row in rows.items()}
        synsets = self._wordnet.disambiguate(list(lemmas.values()))

        strengths = {}
        for word, row in rows.items():
            said = [float(arrays["opinions"][row])]
            if lemmas[word] in synsets:
                said += arrays["synset_scores"][synsets[lemmas[word]]].tolist()
            strengths[word] = _stronger_side(said)
        strengths |= signs
        return [
            _exclaimed(strengths.get(word, 0), before, after)
            for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False)
        ]


def band_scores(polarities: Array, bands: Array) -> Array:
    """1 for the label of the band that holds the sum. For the others, less the further they are."""
    sums = polarities[:, None]
    inside = (sums > _BOTTOMS) & (sums <= _TOPS)
    scores = np.where(inside, 1, -np.tanh(np.maximum(_BOTTOMS - sums, sums - _TOPS)))
    of_labels = [scores[:, bands == label].max(1) for label in range(bands.max() + 1)]
    return np.column_stack(of_labels).astype(np.float32)


def _stronger_side(said: list[float]) -> float:
    """The sum of the positive scores or of the negative ones, whichever is greater."""
    positive, negative = sum(max(one, 0) for one in said), sum(min(one, 0) for one in said)
    if positive == -negative:
        return 0
    return max(positive, negative, key=abs)


def _exclaimed(score: float, before: str, after: str) -> float:
    if score and (before.startswith("¡") or after.startswith("!")):
        return score + math.copysign(EXCLAMATION, score)
    return score
