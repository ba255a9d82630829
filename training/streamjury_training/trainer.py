"""Training, from top to bottom: try each member on rows it has not seen, then fit the jury."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from streamjury.bundle.contents import Contents
from streamjury.ensemble.jury import Cascade, Jury, Stage, as_scores
from streamjury.kernels import Array
from streamjury.members import member_class
from streamjury.members.member import Member
from streamjury.text.keys import keys_of
from streamjury_training.corpus import Corpus, build_corpus
from streamjury_training.data import Examples
from streamjury_training.ensemble.cascade import FIRST, fit_cascade
from streamjury_training.ensemble.combiners import calibrated, fit_combiner, tie_break
from streamjury_training.ensemble.doubt import fit_doubt
from streamjury_training.ensemble.heldout import Heldout, out_of_fold
from streamjury_training.ensemble.selection import earners
from streamjury_training.members import fitter_class
from streamjury_training.members.fitter import Fitter, NotAtHand
from streamjury_training.metrics import calibration_error, score_votes
from streamjury_training.presets import Plan, dues, plan_for
from streamjury_training.progress import say
from streamjury_training.recipe import Recipe
from streamjury_training.splits import Holdout, folds_in_order, hold_out
from streamjury_training.usual import usual

FOLDS = 5
_MOST_REPEATS = 25


class Trained(NamedTuple):
    """A model, and what its whole jury made of texts that no member had trained on."""

    contents: Contents
    corpus: Corpus
    rows: Array | None  # where those texts are in the corpus, unless they are validation data
    heldout: Heldout  # their labels, and each member's scores
    probabilities: Array


def train(
    name: str,
    recipe: Recipe,
    examples: Examples,
    validation: Examples | None = None,
    unlabelled: Sequence[str] = (),
) -> Trained:
    plan = plan_for(recipe)
    corpus = build_corpus(recipe, *examples, unlabelled)
    tie_break(plan.combiner, corpus.labels)
    _describe(corpus)
    holdout = hold_out(corpus, validation)

    if member_class(plan.first[0]).costly:
        members, heldout = _fit_once(plan.first, plan, corpus, holdout)
    else:
        members, heldout = _cross_validate(plan, corpus)
    first = Stage(members, fit_combiner(plan.combiner, heldout.of(members), corpus.labels))
    if validation and not member_class(plan.first[0]).costly:
        first = _calibrated_also_on(holdout, first, heldout.of(members))
    unseen = first.combiner.probabilities(heldout.of(members).columns)
    reports, cascade = {"first stage": _report(heldout, unseen)}, None
    once = member_class(plan.first[0]).costly
    rows, judged, verdicts = holdout.rows if once else np.arange(len(unseen)), heldout, unseen
    seen = usual(corpus, rows, unseen) if rows is not None else {}
    if plan.cascade:
        held = first.probabilities(holdout.tokens) if holdout.rows is None else unseen[holdout.rows]
        cascade, judged, verdicts = _fit_cascade(plan, corpus, holdout, held)
        rows, reports["cascade"] = holdout.rows, _report(judged, verdicts)

    contents = Contents(
        name=name,
        kind=recipe.kind,
        lang=corpus.lang,
        labels=corpus.labels,
        vocabulary=keys_of(corpus.vocabulary.words),
        jury=Jury(first, cascade),
        doubt=fit_doubt(corpus, heldout.of(members)),
        training={
            "preset": recipe.preset,
            "rows": len(examples.texts),
            "balanced": recipe.balanced,
            "seed": recipe.seed,
            "held_out": reports,
            "usual": seen,
        },
    )
    return Trained(contents, corpus, rows, judged, verdicts)


def _describe(corpus: Corpus) -> None:
    counts = dict(zip(corpus.labels, np.bincount(corpus.targets).tolist(), strict=True))
    say(f"{corpus.tokens.size:,} rows in the language {corpus.lang}; by label: {counts}")
    if rare := [label for label, count in counts.items() if count < FOLDS]:
        say(f"Warning: with under {FOLDS} rows each, {rare} can hardly be learned or judged")
    alike = Counter(label.casefold().removesuffix(".0") for label in counts)
    if twins := [label for label in counts if alike[label.casefold().removesuffix(".0")] > 1]:
        say(f"Warning: {twins} are separate labels; if some mean the same, spell them the same")


def _fitters(names: Sequence[str], plan: Plan, corpus: Corpus) -> dict[str, Fitter]:
    """All are made before any is fitted, so that what is missing shows at once."""
    fitters = {}
    for name in names:
        say(f"Preparing {name}")
        try:
            fitters[name] = fitter_class(name)(corpus)
        except NotAtHand as lack:
            if plan.exact:
                raise
            say(f"Training without {name}: {lack}")
    return fitters


def _cross_validate(plan: Plan, corpus: Corpus) -> tuple[dict[str, Member], Heldout]:
    """The members that are kept, fitted on all rows, and every member's out-of-fold scores."""
    fitters = _fitters(plan.first, plan, corpus)
    fold_of = folds_in_order(corpus.tokens, corpus.targets, FOLDS, corpus.recipe.seed)
    rows = np.arange(len(fold_of))
    scores = {name: out_of_fold(name, fitter, fold_of) for name, fitter in fitters.items()}
    heldout = Heldout(scores, corpus.targets, corpus.recipe.combiner_weights(corpus.targets))
    kept = list(fitters) if plan.exact else earners(heldout, dues(fitters), fewest=2)
    say(f"Fitting {', '.join(kept)} on all rows")
    return {name: fitters[name].fit(rows) for name in kept}, heldout


def _fit_once(
    names: Sequence[str], plan: Plan, corpus: Corpus, holdout: Holdout
) -> tuple[dict[str, Member], Heldout]:
    fitters = _fitters(names, plan, corpus)
    members = {name: fitter.fit(holdout.others) for name, fitter in fitters.items()}
    scores = {name: member.score(holdout.tokens) for name, member in members.items()}
    return members, Heldout(
        scores, holdout.targets, corpus.recipe.combiner_weights(holdout.targets)
    )


def _calibrated_also_on(validation: Holdout, first: Stage, cross_validated: Heldout) -> Stage:
    """Validation rows count as much as all the others, unless they are very few."""
    size = min(len(cross_validated.targets), _MOST_REPEATS * len(validation.targets))
    rows = np.arange(size) % len(validation.targets)
    scores = {
        name: np.concatenate([cross_validated.scores[name], own[rows]])
        for name, own in first.scores(validation.tokens).items()
    }
    targets = np.concatenate([cross_validated.targets, validation.targets[rows]])
    both = Heldout(scores, targets, np.ones(len(targets)))
    return Stage(first.members, calibrated(first.combiner, both))


def _fit_cascade(
    plan: Plan, corpus: Corpus, holdout: Holdout, first: Array
) -> tuple[Cascade | None, Heldout, Array]:
    """`first` is the first stage's probabilities for the holdout."""
    members, tried = _fit_once(plan.cascade, plan, corpus, holdout)
    tried = replace(tried, scores={FIRST: as_scores(first), **tried.scores})
    kept = tried if plan.exact else tried.of(earners(tried, dues(members), fewest=1))
    members = {name: member for name, member in members.items() if name in kept.scores}
    if not members:
        say("There is no cascade, as no costly member earned its cost")
        return None, tried, first
    cascade = fit_cascade(members, kept, corpus.labels)
    unsure = first.max(1, keepdims=True) < cascade.threshold
    verdicts = np.where(unsure, cascade.combiner.probabilities(kept.columns), first)
    return cascade, tried, verdicts


def _report(heldout: Heldout, probabilities: Array) -> dict[str, Any]:
    """The scores on rows not trained on, also of the members that were not kept."""
    return {
        "rows": len(heldout.targets),
        **score_votes(heldout.targets, probabilities.argmax(1)),
        "calibration_error": calibration_error(heldout.targets, probabilities),
        "members": {
            name: score_votes(heldout.targets, scores.argmax(1))
            for name, scores in heldout.scores.items()
        },
    }
