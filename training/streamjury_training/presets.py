"""Which members and which combiner a recipe stands for."""

from collections.abc import Iterable
from typing import NamedTuple

from streamjury.members import member_class
from streamjury_training.members import check_members
from streamjury_training.recipe import Recipe

_TABLES = {
    "tweets": ("ngram", "static", "lexicon", "graph-skipgram", "centroid"),
    "documents": ("ngram", "centroid", "bayes"),
}
_COSTLY = {"tweets": ("encoder",), "documents": ("rcnn", "encoder")}
_ROWS_FOR_RCNN = 4000  # fewer neither train it well, nor leave enough to show that it helps
_ROWS_FOR_SKIPGRAMS = 250_000  # on a million, training with them takes over 8 GB
_PAPERS: dict[str, tuple[tuple[str, ...], str]] = {
    "tweets": (("graph-skipgram", "centroid", "lexicon"), "vote-neu"),
    "documents": (("dnn", "rcnn", "bilstm"), "stacking"),
}
# To be kept, a member must lower the stack's log-loss by a share that grows with its cost.
_DUE_OF_A_TABLE, _DUE_OF_A_COSTLY_MEMBER = 0.002, 0.01
_DUES = {"graph-skipgram": 0.005}  # reads four pairs a token, where `ngram` reads one


class Plan(NamedTuple):
    first: tuple[str, ...]
    cascade: tuple[str, ...]
    combiner: str
    exact: bool


def plan_for(recipe: Recipe, rows: int) -> Plan:
    if recipe.preset == "paper":
        members, combiner = _PAPERS[recipe.kind]
    else:
        costly = _COSTLY[recipe.kind] if recipe.preset == "accurate" else ()
        unfit = {"rcnn": rows < _ROWS_FOR_RCNN, "graph-skipgram": rows > _ROWS_FOR_SKIPGRAMS}
        members = tuple(name for name in _TABLES[recipe.kind] + costly if not unfit.get(name))
        combiner = "stacking"
    members = tuple(dict.fromkeys(recipe.members or members))
    check_members(members)
    first = tuple(name for name in members if not member_class(name).costly) or members
    return Plan(
        first,
        cascade=tuple(name for name in members if name not in first),
        combiner=recipe.combiner or combiner,
        exact=recipe.exact,
    )


def dues(members: Iterable[str]) -> dict[str, float]:
    return {
        name: _DUE_OF_A_COSTLY_MEMBER
        if member_class(name).costly
        else _DUES.get(name, _DUE_OF_A_TABLE)
        for name in members
    }
