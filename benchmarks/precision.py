"""Whether `--target-precision` holds on texts that training never saw, for small samples.

python benchmarks/precision.py CORPORA [NAME…] [--draws 5] [--val] [--members ngram,centroid]
"""

import argparse
from pathlib import Path

import numpy as np

from streamjury.model import Model
from streamjury_training import trainer
from streamjury_training.data import read_labelled
from streamjury_training.data.examples import Examples
from streamjury_training.evaluation.metrics import wilson
from streamjury_training.evaluation.trial import Marks, try_model
from streamjury_training.progress import console
from streamjury_training.recipe import Recipe

# The rows to train on, and a target that they can reach but that their accuracy is short of.
CORPORA = {
    "tweeteval_sentiment": ("tweets", 2000, 0.7),
    "r52": ("documents", 500, 0.95),
    "20newsgroups": ("documents", 500, 0.9),
}
TEST_ROWS, VALIDATION_ROWS = 2000, 500


def sample(examples: Examples, start: int, rows: int, seed: int) -> Examples:
    order = np.random.default_rng(seed).permutation(len(examples.texts))
    return examples.select(order[start : start + rows].tolist())


def cells(draws: list[Marks], target: float) -> list[str]:
    """A draw misses if the whole 95% interval of its precision is under the target."""
    kept = np.array([(~marks.uncertain).sum() for marks in draws])
    right = np.array([marks.right[~marks.uncertain].sum() for marks in draws])
    precision = right[kept > 0] / kept[kept > 0]
    return [
        f"{np.mean([marks.right.mean() for marks in draws]):.3f}",
        f"{kept.mean() / len(draws[0].votes):.0%}",
        f"{precision.mean():.3f} ({precision.min():.3f})" if kept.any() else "none kept",
        f"{(wilson(right, kept)[1] < target).sum()} of {len(precision)}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path, help="holds NAME/train.jsonl.gz and test.jsonl.gz")
    parser.add_argument("names", nargs="*", default=list(CORPORA))
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--members", type=lambda names: tuple(names.split(",")))
    parser.add_argument("--val", action="store_true", help="validate on other test rows")
    options = parser.parse_args()

    console.quiet = True
    print("| Corpus | Rows | Target | Tried on | Accuracy | Kept | Precision (lowest) | Misses |")
    print("|---" * 8 + "|")
    for name in options.names:
        kind, rows, target = CORPORA[name]
        paths = (options.corpora / name / f"{split}.jsonl.gz" for split in ("train", "test"))
        train, test = (read_labelled(kind, [path]) for path in paths)
        draws: dict[str, list[Marks]] = {"other training rows": [], "test split": []}
        for seed in range(options.draws):
            recipe = Recipe(kind, members=options.members, seed=seed, target_precision=target)
            validation = sample(test, TEST_ROWS, VALIDATION_ROWS, seed) if options.val else None
            trained = trainer.train(name, recipe, sample(train, 0, rows, seed), validation)
            unseen = sample(train, rows, TEST_ROWS, seed), sample(test, 0, TEST_ROWS, seed)
            for marks, examples in zip(draws.values(), unseen, strict=True):
                marks.append(try_model(Model(trained.contents, digest=""), examples).marks)
        for split, marks in draws.items():
            row = [f"`{name}`", f"{rows:,}", str(target), split, *cells(marks, target)]
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
