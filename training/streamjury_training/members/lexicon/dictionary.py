"""The words that the spelling corrector takes as right, in place of GNU Aspell's."""

from functools import cache

import simplemma
import wordfreq

from streamjury_training.words.lemmas import lemmas_of
from streamjury_training.words.spelling import plain

_WORDS_TRIED = 300_000
# These hold slang and names that no dictionary has. Further down come common misspellings.
_WORDS_TRUSTED = 20_000


def spelling_dictionary(lang: str, more: list[str]) -> dict[str, str]:
    """The lemma of each word: the language's, from the commonest, and then `more`."""
    common = _common_words(lang)
    return common | {word: word for word in more if word not in common}


@cache
def _common_words(lang: str) -> dict[str, str]:
    words = [
        word
        for rank, word in enumerate(wordfreq.top_n_list(lang, _WORDS_TRIED))
        if rank < _WORDS_TRUSTED or simplemma.is_known(word, lang)
    ]
    found: dict[str, str] = {}
    for word, lemma in zip(words, lemmas_of(words, lang), strict=True):
        found.setdefault(plain(word), lemma)
    return found
