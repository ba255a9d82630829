"""The words that carry too little to count in a mean vector."""

from streamjury_training.corpus import Corpus
from streamjury_training.lexicons.catalogue import STOP_WORDS, Shelf
from streamjury_training.lexicons.word_lists import listed_words

_COMMONEST = 60


def stop_words(corpus: Corpus) -> set[str]:
    """The lexicon folder's list, or else the commonest words, as the tokeniser spells them."""
    shelf, recipe = Shelf.of(corpus), corpus.recipe
    if recipe.preset == "paper" and recipe.kind == "tweets":
        if not recipe.members or "lexicon" in recipe.members:
            shelf.demand_for_paper()  # so that one message names all that is missing
        shelf.demand([(STOP_WORDS,)], "--preset paper")
    commonest = [word for word in corpus.vocabulary.words[:_COMMONEST] if word.isalpha()]
    return set(listed_words(shelf, STOP_WORDS) or commonest)
