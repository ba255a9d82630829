"""The report on a model that has just been trained."""

import numpy as np

from streamjury.ensemble.doubt import known_shares
from streamjury.ensemble.jury import Hearing
from streamjury.kernels import Array
from streamjury.model import Model
from streamjury.wording import counted
from streamjury_training.data.checks import Checked
from streamjury_training.data.examples import Examples
from streamjury_training.ensemble.cascade import FIRST
from streamjury_training.evaluation.trial import Trial, mark, try_model
from streamjury_training.report.baseline import across_folds, on_other_rows
from streamjury_training.report.report import Report
from streamjury_training.splits import without_repeats
from streamjury_training.trainer import Trained

_FLATTERS = "They also helped to choose the members, so a test file may score a little lower."


def report_on(model: Model, trained: Trained, checked: Checked) -> Report:
    examples, rows = checked.examples, trained.rows
    validated = try_model(model, checked.validation) if checked.validation else None
    if rows is None:
        assert validated
        trial, validated = validated, None
        which, baseline = "of validation data", on_other_rows(examples, trial.examples)
    else:
        firsts = without_repeats(trained.corpus.tokens.select(rows), trained.heldout.targets)
        trial = _held_out(model, trained, rows, examples).at(firsts)
        which = "of the data, each judged as if it were new"
        if repeats := len(rows) - len(firsts):
            which += f", without {counted(repeats, 'repeat')}"
        others = np.setdiff1d(np.arange(len(examples.texts)), rows).tolist()
        if others:
            baseline = on_other_rows(examples.select(others), trial.examples)
        else:
            baseline = across_folds(trial.examples, trained.corpus, rows[firsts])
    basis = f"Measured on {counted(len(trial.examples.texts))} {which}."
    return Report(
        model,
        trial,
        basis if trained.corpus.recipe.exact else f"{basis} {_FLATTERS}",
        checked.findings,
        checked.counts,
        baseline,
        validated.scores if validated else None,
    )


def _held_out(model: Model, trained: Trained, rows: Array, examples: Examples) -> Trial:
    scores, tokens, jury = trained.heldout.scores, trained.corpus.tokens, model.jury
    cascaded = jury.cascade.hears(np.exp(scores[FIRST])) if jury.cascade else np.empty(0, int)
    first = {name: scores[name] for name in jury.first.members}
    hearing = Hearing(trained.probabilities, first, cascaded, {})
    known = known_shares(tokens.rows, tokens.kinds, tokens.bounds)[rows]
    marks = mark(hearing, model.doubt, known, trained.heldout.targets)
    members = {name: own.argmax(1) for name, own in scores.items() if name != FIRST}
    return Trial(model.labels, examples.select(rows.tolist()), marks, members)
