"""What can be wrong with the labels themselves."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from unicodedata import normalize

from streamjury.errors import DataError
from streamjury.wording import counted
from streamjury_training.data.examples import SHOWN, Examples, Finding, listed, quoted

_FEWEST_ROWS = 5
_MOST_LONE_LABELS, _MOST_LONE_SHARE = 50, 0.8
# A column of whole numbers with a gap in it comes out of pandas as 1.0, 2.0.
_WHOLE_NUMBER = re.compile(r"\A(-?\d+)\.0+\Z")


def respelled(examples: Examples, known: Sequence[str] = ()) -> tuple[Examples, list[Finding]]:
    """Labels that differ only in case or spaces take the known spelling, or the commonest."""
    counts = Counter(examples.labels)
    usual: dict[str, str] = {}
    spelling = {label: label for label in known}
    for label in [*known, *sorted(counts, key=counts.__getitem__, reverse=True)]:
        spelling.setdefault(label, usual.setdefault(_folded(label), label))
    changed = [label for label in counts if spelling[label] != label]
    if not changed:
        return examples, []
    rows = sum(counts[label] for label in changed)
    merges = [f"{label!r} as {spelling[label]!r}" for label in changed]
    places = [examples.place(examples.labels.index(label)) for label in changed[:SHOWN]]
    finding = Finding("merged", rows, f"Read {listed(merges)}, in {counted(rows)}.", places)
    return replace(examples, labels=[spelling[label] for label in examples.labels]), [finding]


def check_repeated(examples: Examples, counts: dict[str, int]) -> None:
    """Ids, texts or measurements as labels would take long to train on, and teach nothing."""
    lone = [label for label, count in counts.items() if count == 1]
    if len(lone) > max(_MOST_LONE_LABELS, _MOST_LONE_SHARE * len(examples.texts)):
        raise DataError(
            f"{len(lone):,} of {counted(len(examples.texts))} have a label that no other row has, "
            f"such as {quoted(lone[:1])} at {examples.place(examples.labels.index(lone[0]))}. "
            "Name the column of the labels with --label-column, or give each label more rows"
        )


def check_shared(examples: Examples, known: Collection[str]) -> None:
    if set(known).isdisjoint(examples.labels):
        raise DataError(
            f"the labels from {examples.place(0)} on are {quoted(sorted(set(examples.labels)))}, "
            f"but the model's are {quoted(known)}; rename them, or give another --label-column"
        )


def rare(counts: dict[str, int]) -> Iterator[Finding]:
    if few := [label for label, count in counts.items() if count < _FEWEST_ROWS]:
        message = (
            f"With under {_FEWEST_ROWS} rows, {counted(len(few), 'label')} can hardly be learned "
            f"or judged: {quoted(few)}. Add rows, or mend the spelling."
        )
        yield Finding("rare", sum(counts[label] for label in few), message)


def unknown(examples: Examples, known: Collection[str], outcome: str) -> Iterator[Finding]:
    if others := set(examples.labels).difference(known):
        rows = [row for row, label in enumerate(examples.labels) if label in others]
        found = f"{counted(len(rows))} with a label that the training data lacks"
        message = f"Found {found}: {quoted(sorted(others))}. {outcome}"
        yield Finding("unknown", len(rows), message, list(map(examples.place, rows[:SHOWN])))


def _folded(label: str) -> str:
    return _WHOLE_NUMBER.sub(r"\1", "".join(normalize("NFC", label).casefold().split()))
