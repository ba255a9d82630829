"""Training, from top to bottom: try each member on rows it has not seen, then fit the jury."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from streamjury.bundle.contents import Contents
from streamjury.ensemble.jury import Jury
from streamjury.kernels import Array
from streamjury.text.keys import keys_of
from streamjury_training.corpus import Corpus, build_corpus
from streamjury_training.data.checks import fingerprints
from streamjury_training.data.examples import Examples
from streamjury_training.ensemble.cascade import FIRST
from streamjury_training.ensemble.combiners import tie_break
from streamjury_training.ensemble.doubt import fit_confidence, fit_doubt, raise_confidence
from streamjury_training.ensemble.drift import fit_usual
from streamjury_training.ensemble.heldout import Heldout
from streamjury_training.ensemble.stages import first_stage, second_stage
from streamjury_training.ensemble.tryouts import Tryouts
from streamjury_training.presets import plan_for
from streamjury_training.progress import say
from streamjury_training.recipe import Recipe
from streamjury_training.splits import as_holdout


class Trained(NamedTuple):
    """A model, and what its whole jury made of texts that no member or combiner had trained on."""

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
    plan = plan_for(recipe, len(examples.texts))
    corpus = build_corpus(recipe, examples.texts, examples.labels, unlabelled)
    tie_break(plan.combiner, corpus.labels)
    say(f"{corpus.tokens.size:,} rows in the language {corpus.lang}")
    given = as_holdout(corpus, validation) if validation else None
    tryouts = Tryouts(corpus, given)

    first, alone = first_stage(tryouts, plan, given)
    cascade, together = second_stage(tryouts, plan, first, alone)
    jury, final = Jury(first, cascade), together if cascade and together else alone
    reports = {FIRST: alone.report()} | ({"cascade": together.report()} if together else {})

    target, scores = recipe.target_precision, final.heldout.of(first.members).scores
    doubt = fit_doubt(corpus, alone.heldout.of(first.members))
    doubt = fit_confidence(
        doubt, target, final.on.tokens, scores, final.probabilities, final.on.targets
    )
    if given:
        doubt = raise_confidence(doubt, target, jury, given.tokens, given.targets)

    contents = Contents(
        name=name,
        kind=recipe.kind,
        lang=corpus.lang,
        labels=corpus.labels,
        vocabulary=keys_of(corpus.vocabulary.words),
        jury=jury,
        doubt=doubt,
        fingerprints=np.unique(fingerprints(examples.texts)),
        training={
            "preset": recipe.preset,
            "rows": len(examples.texts),
            "balanced": recipe.balanced,
            "seed": recipe.seed,
            **({} if target is None else {"target_precision": target}),
            "held_out": reports,
            "usual": fit_usual(corpus, final.probabilities),
        },
    )
    tryouts.checkpoints.clear()
    return Trained(contents, corpus, final.on.rows, final.heldout, final.probabilities)
