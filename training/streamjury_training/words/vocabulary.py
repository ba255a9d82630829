"""The words that a model will know: those of its data, and its language's common words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import wordfreq

from streamjury.text import idioms
from streamjury.text.keys import keys_of
from streamjury.text.tokeniser import Tokeniser
from streamjury.text.tokens import NUMBER, STYLE

COMMON_WORDS = 40_000
MOST_WORDS = 200_000
_EMOJI = [*range(0x2600, 0x27C0), *range(0x1F300, 0x1F650), *range(0x1F900, 0x1FA00)]


@dataclass(frozen=True)
class Vocabulary:
    """Both lists go from the commonest word to the rarest. A model stores only their keys."""

    words: list[str]
    as_written: list[str]

    def __len__(self) -> int:
        return len(self.words)

    def tokeniser(self) -> Tokeniser:
        return Tokeniser(keys_of(self.words))


def common_words(lang: str) -> list[str]:
    """The language's words, where wordfreq covers it, then emoticons and emoji."""
    covered = lang in wordfreq.available_languages()
    words = wordfreq.top_n_list(lang, COMMON_WORDS) if covered else []
    return [*words, *idioms.EMOTICONS, *"".join(idioms.EMOJI.values()), *map(chr, _EMOJI)]


def build_vocabulary(texts: Sequence[str], lang: str) -> Vocabulary:
    """A word met once in the data is left out, so training sees unknown words as serving will."""
    common = common_words(lang)
    tokeniser = Tokeniser(keys_of(common))
    shares: dict[str, float] = defaultdict(float)
    spellings: dict[str, str] = {}

    listed = tokeniser(common)
    for rank, word in enumerate(common):
        for token in listed.span(rank)[:1]:
            if listed.kinds[token] not in (NUMBER, STYLE):
                shares[listed.word(token)] += 0.1 / (rank + 3)  # Zipf's law
                spellings.setdefault(
                    listed.word(token), word if word.isalpha() else listed.word(token)
                )

    seen = tokeniser(texts)
    _, firsts, counts = np.unique(seen.keys, return_index=True, return_counts=True)
    for token, count in zip(firsts[counts > 1], counts[counts > 1], strict=True):
        shares[seen.word(token)] += count / len(seen.keys)
        spellings.setdefault(seen.word(token), seen.as_written(token))

    words = sorted(shares, key=shares.__getitem__, reverse=True)[:MOST_WORDS]
    words = [words[row] for row in np.sort(np.unique(keys_of(words), return_index=True)[1])]
    return Vocabulary(words, [spellings[word] for word in words])
