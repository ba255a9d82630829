"""What every lexicon at hand says of each word of a vocabulary."""

import numpy as np

from streamjury.kernels import Array
from streamjury_training.corpus import Corpus
from streamjury_training.lexicons import catalogue, word_lists, wordnet
from streamjury_training.lexicons.catalogue import Shelf
from streamjury_training.lexicons.word_lists import Polarities
from streamjury_training.words.lemmas import lemmas


def word_polarities(corpus: Corpus) -> Array:
    """A row for each word, and a column for each lexicon found, from -1 to 1.

    A word that a lexicon lacks has the score of its lemma, or 0.
    """
    lexicons = read_polarities(Shelf.of(corpus))
    table = np.zeros((len(corpus.vocabulary), len(lexicons)), np.float32)
    forms = list(zip(corpus.vocabulary.words, lemmas(corpus), strict=True)) if lexicons else []
    for column, scores in enumerate(lexicons.values()):
        table[:, column] = [scores.get(word, scores.get(lemma, 0)) for word, lemma in forms]
    return table


def read_polarities(shelf: Shelf) -> dict[str, Polarities]:
    """Each lexicon that is there, by its name."""
    by_synset = {"SentiWordNet": wordnet.sentiwordnet(shelf), "Q-WordNet": wordnet.qwordnet(shelf)}
    senses = wordnet.senses(shelf) if any(by_synset.values()) else {}
    # WordNet lacks function words, so it takes "is" or "son" for some rare noun.
    silenced = dict.fromkeys(word_lists.listed_words(shelf, catalogue.STOP_WORDS), 0.0)
    lexicons = {
        "iSOL" if shelf.lang == "es" else "Hu-Liu": word_lists.opinion_words(shelf),
        "VADER": word_lists.vader(shelf),
        "ML-SentiCon": word_lists.senticon(shelf),
        "ElhPolar": word_lists.elhpolar(shelf),
        "Emoji Sentiment Ranking": word_lists.emoji_ranking(shelf),
        **{
            name: _folded(senses, scores) | silenced
            for name, scores in by_synset.items()
            if senses and scores
        },
    }
    return {name: scores for name, scores in lexicons.items() if scores}


def _folded(senses: wordnet.Senses, scores: dict[str, float]) -> Polarities:
    """Each lemma's mean score over its senses."""
    return {
        lemma: sum(share * scores.get(synset, 0) for synset, share in own.items())
        for lemma, own in senses.items()
    }
