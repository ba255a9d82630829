"""Macro-F1 with few examples of each label, beside a TF-IDF SVM's on the same rows.

python benchmarks/few_examples.py CORPUS [--each 20] [--draws 5] [--tested 1000]

CORPUS holds `train.jsonl.gz` and `test.jsonl.gz`. Each draw has its own sample of both.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from streamjury.ensemble.jury import Jury
from streamjury.model import Model
from streamjury_training import trainer
from streamjury_training.data import read_labelled
from streamjury_training.data.examples import Examples
from streamjury_training.recipe import Recipe


def macro_f1s(train: Examples, test: Examples) -> list[float]:
    """The SVM's, `fast`'s and `accurate`'s. `fast` is `accurate` without its cascade."""
    svm = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC()).fit(*train)
    accurate = trainer.train("few", Recipe("documents", "accurate"), train).contents
    fast = replace(accurate, jury=Jury(accurate.jury.first))
    votes = [svm.predict(test.texts)] + [
        [verdict.label for verdict in Model(contents, "").judge(test.texts).as_objects()]
        for contents in (fast, accurate)
    ]
    return [f1_score(test.labels, own, average="macro") for own in votes]


def print_row(name: object, scores: list[float]) -> None:
    svm, *ours = scores
    cells = (f"{own:.3f} ({100 * (own - svm):+.1f})" for own in ours)
    print(f"| {name} | {svm:.3f} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--each", type=int, default=20, help="training examples of each label")
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--tested", type=int, default=1000, help="test documents in a draw")
    options = parser.parse_args()
    train, test = (
        read_labelled("documents", [options.corpus / f"{split}.jsonl.gz"])
        for split in ("train", "test")
    )
    labels, scores = np.array(train.labels), []
    print("| Draw | TF-IDF SVM | `fast` | `accurate` |\n|---|---|---|---|")
    for draw in range(options.draws):
        shuffled = np.random.default_rng(draw).permutation
        rows = [
            shuffled(np.flatnonzero(labels == own))[: options.each] for own in np.unique(labels)
        ]
        tested = shuffled(len(test.texts))[: options.tested]
        scores.append(macro_f1s(train.select(np.concatenate(rows)), test.select(tested)))
        print_row(draw + 1, scores[-1])
    print_row("Mean", np.mean(scores, 0))


if __name__ == "__main__":
    main()
