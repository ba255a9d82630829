"""Compiling the paper's System III, so that serving needs neither lexicons nor a lemmatiser."""

import gzip

import numpy as np
import orjson

from streamjury.kernels import Array
from streamjury.members.lexicon.rules import DICTIONARY
from streamjury.members.member import Parts
from streamjury.text.idioms import LAUGH
from streamjury_training.corpus import Corpus
from streamjury_training.lexicons import catalogue, word_lists, wordnet
from streamjury_training.lexicons.abbreviations import abbreviations
from streamjury_training.lexicons.catalogue import Shelf
from streamjury_training.lexicons.graph import Graph, build_graph, propagate_polarity
from streamjury_training.members.fitter import NotAtHand
from streamjury_training.members.lexicon.dictionary import spelling_dictionary
from streamjury_training.progress import say
from streamjury_training.words.emoticons import LEVELS

LAUGH_SCORE = 0.75

# For each band from the lowest, its label and then the labels that stand in where data lacks it.
_BANDS = (
    "N+ N NEU NONE P",
    "N N+ NEU NONE P",
    "NEU NONE N N+ P",
    "NONE NEU P N P+",
    "NEU NONE P P+ N",
    "P P+ NEU NONE N",
    "P+ P NEU NONE N",
)
_LABELS = ("P+", "P", "NEU", "N", "N+", "NONE")


def compile_rules(corpus: Corpus) -> Parts:
    bands, shelf = band_labels(corpus.labels), Shelf.of(corpus)
    shelf.demand_for_paper()
    senses, opinions = wordnet.senses(shelf), word_lists.opinion_words(shelf)
    graph = build_graph(wordnet.relations(shelf), senses)
    sentiwordnet, published = wordnet.sentiwordnet(shelf), wordnet.qwordnet(shelf)
    if not published:
        say(f"{shelf.describe(catalogue.QWORDNET)} is not in {shelf.folder}; deriving a stand-in")
    qwordnet = published or propagate_polarity(graph, senses, opinions)

    # UKB takes content words only. With no tagger, those are the ones that are not stop words.
    stop_words = word_lists.listed_words(shelf, catalogue.STOP_WORDS)
    lemma_of = spelling_dictionary(corpus.lang, [*stop_words, *opinions, *senses])
    senseless = {*stop_words, LAUGH}
    senses = {lemma: own for lemma, own in senses.items() if lemma not in senseless}
    lemma_of |= {word: word for word in lemma_of if word in senses or word in senseless}

    rows = {word: row for row, word in enumerate(lemma_of)}
    synset_scores = [(sentiwordnet.get(one, 0), qwordnet.get(one, 0)) for one in graph.nodes]
    arrays: dict[str, Array] = {
        "lemmas": np.array([rows.get(lemma_of[word], rows[word]) for word in rows], np.int32),
        "opinions": np.array([opinions.get(word, 0) for word in rows], np.int8),
        "synset_scores": np.array(synset_scores, np.float32),
        **_wordnet_arrays(graph, [senses.get(word, {}) for word in rows]),
    }
    settings = {
        "bands": bands,
        "signs": LEVELS | {LAUGH: LAUGH_SCORE},
        "qwordnet": "published" if published else "stand-in",
    }
    dictionary = {"words": list(rows), "abbreviations": _as_tokens(corpus, abbreviations(shelf))}
    return Parts(arrays, settings, {DICTIONARY: gzip.compress(orjson.dumps(dictionary), mtime=0)})


def band_labels(labels: list[str]) -> list[int]:
    """For each band, the position of its label."""
    if foreign := [label for label in labels if label not in _LABELS]:
        raise NotAtHand(
            f"the paper's lexicon member has thresholds for {', '.join(_LABELS)} only, but the "
            f"data has {foreign}; rename them, or use --preset fast, which fits it to any labels"
        )
    return [next(labels.index(one) for one in band.split() if one in labels) for band in _BANDS]


def _wordnet_arrays(graph: Graph, senses: list[dict[str, float]]) -> dict[str, Array]:
    return {
        "edge_bounds": graph.edges.indptr.astype(np.int32),
        "edges": graph.edges.indices.astype(np.int32),
        "sense_bounds": np.cumsum([0, *map(len, senses)], dtype=np.int32),
        "senses": np.array([graph.nodes[synset] for own in senses for synset in own], np.int32),
        "sense_shares": np.array([share for own in senses for share in own.values()], np.float32),
    }


def _as_tokens(corpus: Corpus, pairs: list[tuple[str, str]]) -> dict[str, str]:
    """Of an abbreviation's several expansions, the first."""
    tokens = corpus.vocabulary.tokeniser()([side.lower() for pair in pairs for side in pair])
    sides = [" ".join(map(tokens.word, tokens.span(side))) for side in range(tokens.size)]
    return dict(reversed(list(zip(sides[::2], sides[1::2], strict=True))))
