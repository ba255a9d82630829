"""A live model's successor: its recipe, its rows with the corrections, and whether it is better."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from streamjury.errors import DataError
from streamjury.intake import open_reader
from streamjury.intake.corrections import Correction
from streamjury.intake.readings import Content
from streamjury.model import Model
from streamjury.wording import counted
from streamjury_training.data.checks import check_test, fingerprints
from streamjury_training.data.examples import Examples
from streamjury_training.evaluation.comparison import compare
from streamjury_training.progress import say
from streamjury_training.recipe import Recipe, named_members

HELD_BACK = 5  # one correction in so many


class Division(NamedTuple):
    """Neither model trains on a text of `holdout` or of `held_back`."""

    training: Examples
    holdout: Examples
    held_back: Examples  # of the corrections


def recipe_of(
    live: Model, members: str | None, lexicons: Path | None, encoder: str | None
) -> Recipe:
    training = live.training
    return Recipe(
        live.kind,
        training["preset"],
        members=named_members(members) or tuple(live.jury.members),
        combiner=live.jury.first.combiner.parts.settings["name"],
        lang=live.lang,
        balance=training["balanced"],
        lexicons=lexicons,
        encoder=encoder,
        seed=training["seed"],
        target_precision=training.get("target_precision"),
    )


def divide(
    live: Model, data: Examples, holdout: Examples, corrections: Sequence[Correction]
) -> Division:
    """A correction takes the place of any row with its text.

    The text alone decides which are held back, so the next retraining holds back the same ones.
    """
    data = check_test(data, live.labels).examples
    labels = sorted({*live.labels, *data.labels})
    in_data = fingerprints(data.texts)
    trained_on = in_data if live.fingerprints is None else np.union1d(in_data, live.fingerprints)
    holdout, seen, _ = check_test(holdout, labels, trained_on)
    if seen.all():
        raise DataError("every held-out text is in the training data; give --holdout other rows")
    if seen.any():
        say(f"Left out {counted(int(seen.sum()), 'held-out row')} whose text was trained on")
    holdout = holdout.where(~seen)

    corrected = _usable(live, labels, corrections)
    prints = fingerprints(corrected.texts)
    new = ~np.isin(prints, fingerprints(holdout.texts))
    held = new & (prints % HELD_BACK == 0) & ~np.isin(prints, trained_on)
    learned = corrected.where(new & ~held)
    if not learned.texts:
        raise DataError(
            f"none of the {counted(len(corrections), 'correction')} can be trained on; each needs "
            f"a text that is not held out, and one of the labels {labels}"
        )
    say(f"Training with {counted(len(learned.texts), 'correction')}; {held.sum():,} are held back")
    kept = data.where(~np.isin(in_data, prints))
    return Division(kept.followed_by(learned), holdout, corrected.where(held))


def is_better(live: Model, new: Model, division: Division) -> bool:
    """Better on all that is held out, and no worse on the holdout alone.

    Corrections lean to the live model's errors, and may be wrong, so they cannot decide alone.
    """
    overall = compare(live, new, division.holdout.followed_by(division.held_back))
    say(f"On the holdout and the held-back corrections: {overall}")
    lost, gained = compare(live, new, division.holdout).only_right
    say(f"On the holdout alone, {new.id} mends {counted(gained, 'error')} and adds {lost:,}")
    return overall.better == new.id and gained >= lost


def _usable(live: Model, labels: list[str], corrections: Sequence[Correction]) -> Examples:
    """The last correction of each text, as members will see that text."""
    with closing(open_reader(live.kind)) as reader:
        readings = reader.read_texts([correction.text or "" for correction in corrections])
    texts = [reading.text if isinstance(reading, Content) else "" for reading in readings]
    spelled = check_test(Examples(texts, [it.label for it in corrections]), labels).examples.labels
    last, left_out = {}, Counter[str]()
    for it, text, label, key in zip(corrections, texts, spelled, fingerprints(texts), strict=True):
        if not text:
            left_out["with no text"] += 1
        elif it.lang not in (None, live.lang):
            left_out[f"in a language other than {live.lang}"] += 1
        elif label not in labels:
            left_out[f"with a label other than {labels}"] += 1
        else:
            last[key] = text, label
    for reason, count in left_out.items():
        say(f"Left out {counted(count, 'correction')} {reason}")
    return Examples([text for text, _ in last.values()], [label for _, label in last.values()])
