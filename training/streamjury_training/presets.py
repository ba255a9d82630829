"""Which members and which combiner a recipe stands for."""

from typing import NamedTuple

from streamjury.errors import SettingsError
from streamjury.members import member_class
from streamjury_training.members import FITTERS
from streamjury_training.recipe import Recipe

_TABLES = {"tweets": ("ngram", "centroid"), "documents": ("ngram", "centroid")}
_COSTLY = {"tweets": ("encoder",), "documents": ("encoder",)}
_PAPERS: dict[str, tuple[tuple[str, ...], str]] = {
    "tweets": (("graph-skipgram", "centroid", "lexicon"), "vote-neu"),
    "documents": (("dnn", "rcnn", "bilstm"), "stacking"),
}


class Plan(NamedTuple):
    first: tuple[str, ...]
    cascade: tuple[str, ...]
    combiner: str
    exact: bool  # whether every member must be there, earned or not


def plan_for(recipe: Recipe) -> Plan:
    if recipe.preset == "paper":
        members, combiner = _PAPERS[recipe.kind]
    else:
        costly = _COSTLY[recipe.kind] if recipe.preset == "accurate" else ()
        members, combiner = _TABLES[recipe.kind] + costly, "stacking"
    members = tuple(dict.fromkeys(recipe.members or members))
    if unknown := [name for name in members if name not in FITTERS]:
        raise SettingsError(f"there is no member {unknown[0]!r}; choose from {', '.join(FITTERS)}")
    first = tuple(name for name in members if not member_class(name).costly) or members
    return Plan(
        first,
        cascade=tuple(name for name in members if name not in first),
        combiner=recipe.combiner or combiner,
        exact=recipe.preset == "paper" or bool(recipe.members),
    )
