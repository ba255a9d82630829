"""The words that carry too little to count in a mean vector."""

from streamjury_training.corpus import Corpus

_COMMONEST = 60


def stop_words(corpus: Corpus) -> set[str]:
    """The commonest words of the vocabulary, spelled as the tokeniser spells them."""
    return {word for word in corpus.vocabulary.words[:_COMMONEST] if word.isalpha()}
