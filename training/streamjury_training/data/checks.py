"""What is checked, and mended, in labelled data before a model is trained or scored on it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from streamjury.kernels import Array
from streamjury.wording import counted
from streamjury_training.data.examples import SHOWN, Examples, Finding
from streamjury_training.data.label_checks import (
    check_repeated,
    check_shared,
    rare,
    respelled,
    unknown,
)

_LEFT_OUT = "Validation goes on without those."


class Checked(NamedTuple):
    examples: Examples  # every row, in its order, with each label spelled one way
    validation: Examples | None  # only new texts with known labels; None if there is none
    counts: dict[str, int]  # the rows of each label, most first
    findings: list[Finding]


class CheckedTest(NamedTuple):
    examples: Examples  # every row, in its order, with labels spelled as the model's
    seen: Array  # for each row, whether the model was trained on its text
    findings: list[Finding]


def check(examples: Examples, validation: Examples | None = None) -> Checked:
    examples, merged = respelled(examples)
    counts = dict(Counter(examples.labels).most_common())
    check_repeated(examples, counts)
    prints = fingerprints(examples.texts)
    findings = [*examples.left_out, *merged, *rare(counts), *_conflicts(examples, prints)]
    if validation:
        validation, merged = respelled(validation, list(counts))
        seen = np.isin(fingerprints(validation.texts), prints)
        findings += [*validation.left_out, *merged]
        check_shared(validation, counts)
        findings += unknown(validation, counts, _LEFT_OUT)
        findings += _overlap(validation, seen, "validation", _LEFT_OUT)
        usable = ~seen & [label in counts for label in validation.labels]
        validation = validation.where(usable) if usable.any() else None
    return Checked(examples, validation, counts, findings)


def check_test(
    examples: Examples, labels: Sequence[str], trained_on: Array | None = None
) -> CheckedTest:
    """`labels` are the model's, and `trained_on` the fingerprints of its training texts."""
    examples, merged = respelled(examples, labels)
    prints = fingerprints(examples.texts)
    seen = np.isin(prints, prints[:0] if trained_on is None else trained_on)
    findings = [*examples.left_out, *merged, *_conflicts(examples, prints)]
    findings += unknown(examples, labels, "Those count as errors.")
    findings += _overlap(examples, seen, "test", "A score that counts those is too high.")
    return CheckedTest(examples, seen, findings)


def fingerprints(texts: Sequence[str]) -> Array:
    """64 bits for each text, whatever its case and spaces. Models store them: keep the method."""
    digests = (blake2b(_plain(text).encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<i8")


def _plain(text: str) -> str:
    return " ".join(normalize("NFC", text).casefold().split())


def _conflicts(examples: Examples, prints: Array) -> Iterator[Finding]:
    """They stay, since people do disagree, and a model should be as unsure as they are."""
    texts, labels = examples
    _, firsts, text_of = np.unique(prints, return_index=True, return_inverse=True)
    first_of, named = firsts[text_of], np.array(labels, object)
    rows = np.flatnonzero(named != named[first_of])
    if len(rows):
        instances = [
            f"{texts[row][:80]!r} is {labels[first]!r} at {examples.place(first)} "
            f"but {labels[row]!r} at {examples.place(row)}"
            for row, first in zip(rows[:SHOWN], first_of[rows], strict=False)
        ]
        disputed = counted(len(np.unique(text_of[rows])), "text")
        message = f"Found {disputed} under more than one label, and kept every row."
        yield Finding("conflict", int(np.isin(text_of, text_of[rows]).sum()), message, instances)


def _overlap(examples: Examples, seen: Array, name: str, outcome: str) -> Iterator[Finding]:
    if rows := np.flatnonzero(seen).tolist():
        share = f"{len(rows):,} of {counted(len(seen), f'{name} row')}"
        places = [f"{examples.texts[row][:80]!r} at {examples.place(row)}" for row in rows[:SHOWN]]
        message = f"The training data has the text of {share}. {outcome}"
        yield Finding("overlap", len(rows), message, places)
