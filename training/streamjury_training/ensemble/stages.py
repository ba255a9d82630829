"""Choosing each stage's members, fitting its combiner, and judging it on rows new to both."""

from dataclasses import replace
from typing import Any, NamedTuple

from streamjury.ensemble.combiners import Combiner
from streamjury.ensemble.jury import Cascade, Stage, as_scores
from streamjury.kernels import Array
from streamjury_training.ensemble.cascade import FIRST, fit_cascade, heard_by
from streamjury_training.ensemble.combiners import calibrated_also_on, fit_combiner
from streamjury_training.ensemble.heldout import Heldout
from streamjury_training.ensemble.selection import earners
from streamjury_training.ensemble.tryouts import Tryouts
from streamjury_training.evaluation.metrics import score_jury
from streamjury_training.presets import Plan, dues
from streamjury_training.progress import say
from streamjury_training.splits import Holdout, sample_of

_SAMPLED = 20_000


class Judged(NamedTuple):
    on: Holdout
    heldout: Heldout  # also of the members that were not kept
    probabilities: Array

    def report(self) -> dict[str, Any]:
        votes = {name: scores.argmax(1) for name, scores in self.heldout.scores.items()}
        shares = self.probabilities
        return score_jury(self.on.targets, shares.argmax(1), shares.max(1), votes)


def first_stage(tryouts: Tryouts, plan: Plan, validation: Holdout | None) -> tuple[Stage, Judged]:
    if tryouts.large and not plan.exact:
        plan = plan._replace(first=_shortlist(tryouts, plan))
    on, tried, kept = _try_first(tryouts, plan)
    members = {name: tryouts.member(name) for name in kept}
    validated = tryouts.heldout(kept, validation) if validation and on.rows is not None else None

    def fit(heldout: Heldout) -> Combiner:
        combiner = fit_combiner(plan.combiner, heldout, tryouts.corpus.labels)
        return calibrated_also_on(validated, combiner, heldout) if validated else combiner

    unseen = tried.of(kept).across_folds(lambda seen, new: fit(seen).probabilities(new.columns))
    return Stage(members, fit(tried.of(kept))), Judged(on, tried, unseen)


def second_stage(
    tryouts: Tryouts, plan: Plan, first: Stage, alone: Judged
) -> tuple[Cascade | None, Judged | None]:
    """The cascade, if a costly member earns its cost, and the trial, if there is one to try."""
    if not (kept := tryouts.prepare(plan.cascade, plan.exact)):
        return None, None
    judged = _beside_first(tryouts, kept, first, alone)
    if not plan.exact:
        kept = earners(judged.heldout.of([FIRST, *kept]), dues(kept), fewest=1)[1:]
    if not kept:
        say("There is no cascade, as no costly member earned its cost")
        return None, judged
    if tryouts.unseen_by(kept) is not judged.on:
        judged = _beside_first(tryouts, kept, first, alone)
    members, labels = {name: tryouts.member(name) for name in kept}, tryouts.corpus.labels
    heldout = judged.heldout.of([FIRST, *kept])
    unseen = heldout.across_folds(lambda seen, new: heard_by(fit_cascade({}, seen, labels), new))
    return fit_cascade(members, heldout, labels), judged._replace(probabilities=unseen)


def _try_first(tryouts: Tryouts, plan: Plan) -> tuple[Holdout, Heldout, list[str]]:
    """The texts that the members were tried on, their scores, and those that stay."""
    names = tryouts.prepare(plan.first, plan.exact)
    on = tryouts.unseen_by(names)
    tried = tryouts.heldout(names, on)
    return on, tried, names if plan.exact else earners(tried, dues(names), fewest=2)


def _shortlist(tryouts: Tryouts, plan: Plan) -> tuple[str, ...]:
    """Those that earn their place on a sample, and `ngram`, which gains most from more rows."""
    say(f"Choosing members on about {_SAMPLED:,} rows")
    few = Tryouts(sample_of(tryouts.corpus, _SAMPLED))
    kept = _try_first(few, plan)[2]
    tryouts.checkpoints.adopt(few.checkpoints)
    return tuple(dict.fromkeys(["ngram", *kept]))


def _beside_first(tryouts: Tryouts, names: list[str], first: Stage, alone: Judged) -> Judged:
    """The first stage's verdicts and every member's scores, on texts that all are new to."""
    on = tryouts.unseen_by(names)
    heldout = tryouts.heldout([*first.members, *names], on)
    if on.rows is None or alone.on.rows is None:
        shares = first.combiner.probabilities(heldout.of(first.members).columns)
    else:
        shares = alone.probabilities[alone.on.rows.searchsorted(on.rows)]
    return Judged(on, replace(heldout, scores={FIRST: as_scores(shares), **heldout.scores}), shares)
