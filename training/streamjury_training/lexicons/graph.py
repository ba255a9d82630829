"""WordNet as a graph, and a stand-in for Q-WordNet that is derived from it."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from streamjury.members.lexicon.senses import DAMPING
from streamjury_training.lexicons.word_lists import Polarities
from streamjury_training.lexicons.wordnet import Senses

_POLAR_SHARE = 15_510 / 117_659  # of WordNet's synsets, those that Q-WordNet holds
_STEPS = 30


class Graph(NamedTuple):
    nodes: dict[str, int]
    edges: sparse.csr_array  # symmetric, of 0 and 1


def build_graph(relations: list[tuple[str, str]], senses: Senses) -> Graph:
    """A sense with no relation is a node too."""
    synsets = {synset for group in (*relations, *senses.values()) for synset in group}
    nodes = {synset: node for node, synset in enumerate(sorted(synsets))}
    ends = np.array([(nodes[a], nodes[b]) for a, b in relations if a != b], int).reshape(-1, 2)
    edges = sparse.csr_array((np.ones(len(ends)), tuple(ends.T)), shape=(len(nodes), len(nodes)))
    return Graph(nodes, (edges + edges.T).sign())


def propagate_polarity(graph: Graph, senses: Senses, opinions: Polarities) -> dict[str, float]:
    """1 or -1 for the synsets where walks from positive and from negative words differ most.

    Both sides start with the same mass, as opinion lists hold twice as many negative words.
    """
    seeds = np.zeros((len(graph.nodes), 2))
    for word, sign in opinions.items():
        for synset, share in senses.get(word, {}).items():
            seeds[graph.nodes[synset], int(sign < 0)] += share * abs(sign)
    restart = (seeds / np.maximum(seeds.sum(0), 1e-9)) @ [1, -1]
    degrees = np.maximum(graph.edges.sum(1), 1)
    ranks = restart
    for _ in range(_STEPS):
        ranks = (1 - DAMPING) * restart + DAMPING * (graph.edges @ (ranks / degrees))
    leanings = ranks / degrees  # or a hub would be polar for its size alone
    polar = np.argsort(-np.abs(leanings), kind="stable")[: round(_POLAR_SHARE * len(ranks))]
    synsets = list(graph.nodes)
    return {synsets[node]: float(np.sign(leanings[node])) for node in polar if leanings[node]}
