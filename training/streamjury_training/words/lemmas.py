"""Dictionary forms of words, from simplemma."""

from collections.abc import Iterable

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from streamjury_training.corpus import Corpus
from streamjury_training.words.spelling import plain


def lemmas(corpus: Corpus) -> list[str]:
    """One for each row of the vocabulary, spelled as the tokeniser spells words."""
    return lemmas_of(corpus.vocabulary.as_written, corpus.lang)


def lemmas_of(words: Iterable[str], lang: str) -> list[str]:
    """In a language that simplemma lacks, each word is its own lemma."""
    covered = lang in SUPPORTED_LANGUAGES
    return [
        plain(simplemma.lemmatize(word.lower(), lang) if covered and word.isalpha() else word)
        for word in words
    ]
