"""The words that carry too little to count in a mean vector."""

from streamjury_training.corpus import Corpus
from streamjury_training.lexicons.catalogue import STOP_WORDS, Shelf
from streamjury_training.lexicons.word_lists import listed_words
from streamjury_training.words.spelling import plain
from streamjury_training.words.vocabulary import common_words

_COMMONEST = 100


def stop_words(corpus: Corpus) -> set[str]:
    """The lexicon folder's list, or the language's commonest words: the data's tell its topics."""
    shelf, recipe = Shelf.of(corpus), corpus.recipe
    if recipe.preset == "paper" and recipe.kind == "tweets":
        if not recipe.members or "lexicon" in recipe.members:
            shelf.demand_for_paper()  # so that one message names all that is missing
        shelf.demand([(STOP_WORDS,)], "--preset paper")
    listed = listed_words(shelf, STOP_WORDS)
    return set(listed or map(plain, common_words(corpus.lang)[:_COMMONEST]))
