"""A preset's scores on each document corpus, beside a TF-IDF SVM's; or how it meets new topics.

python benchmarks/topics.py CORPORA [NAME…] [--preset accurate] [--leave-out]
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from streamjury.ensemble.jury import Jury
from streamjury.model import Model
from streamjury_training import trainer
from streamjury_training.data import Examples, read_labelled
from streamjury_training.evaluation.trial import evaluate
from streamjury_training.recipe import Recipe

CORPORA = ["reuters46", "r8", "r52", "20newsgroups", "medquad_qtype_xml", "datagov_agency_json"]


def scores(recipe: Recipe, train: Examples, test: Examples) -> Iterator[list[str]]:
    """`fast` is `accurate` without its cascade, so one training run serves both."""
    svm = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC()).fit(*train).score(*test)
    contents = trainer.train("topics", recipe, train).contents
    juries = {"fast": Jury(contents.jury.first), recipe.preset: contents.jury}
    for preset, jury in juries.items():
        report = evaluate(Model(replace(contents, jury=jury), digest=""), test)
        members = (f"`{name}` {own['accuracy']:.3f}" for name, own in report["members"].items())
        yield [
            f"{svm:.3f}",
            f"`{preset}`",
            "{:.4f} ({:.3f} to {:.3f})".format(
                report["accuracy"], *report["intervals"]["accuracy"]
            ),
            f"{report['macro_f1']:.3f}",
            f"{report['cascade_share']:.0%}",
            ", ".join(members),
        ]


def new_topics(recipe: Recipe, train: Examples, test: Examples) -> Iterator[list[str]]:
    """Train without every fourth label, in the order of the alphabet."""
    left_out = sorted(set(train.labels))[3::4]
    kept = train.select([row for row, label in enumerate(train.labels) if label not in left_out])
    contents = trainer.train("topics", recipe, kept).contents
    uncertain = Model(contents, digest="").judge(test.texts).uncertain
    new = np.isin(test.labels, left_out)
    yield [str(len(left_out)), f"{uncertain[new].mean():.0%}", f"{uncertain[~new].mean():.0%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path, help="holds NAME/train.jsonl.gz and test.jsonl.gz")
    parser.add_argument("names", nargs="*", default=CORPORA)
    parser.add_argument("--preset", default="fast", choices=["fast", "accurate"])
    parser.add_argument("--leave-out", action="store_true", help="leave labels out of training")
    options = parser.parse_args()

    measure, columns = (
        scores,
        ["TF-IDF SVM", "Preset", "Accuracy", "Macro-F1", "Cascaded", "Members"],
    )
    if options.leave_out:
        measure, columns = new_topics, ["Labels left out", "Marked of those", "Marked of the rest"]
    print(f"| Corpus | {' | '.join(columns)} |\n{'|---' * (1 + len(columns))}|")
    for name in options.names:
        paths = (options.corpora / name / f"{split}.jsonl.gz" for split in ("train", "test"))
        splits = (read_labelled("documents", [path]) for path in paths)
        for cells in measure(Recipe("documents", options.preset), *splits):
            print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
