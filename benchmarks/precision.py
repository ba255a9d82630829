"""Whether `--target-precision` holds on texts that training never saw, for small samples.

python benchmarks/precision.py CORPORA [NAME…] [--rows 500] [--draws 5] [--members ngram,centroid]
"""

import argparse
from pathlib import Path

import numpy as np

from streamjury.model import Model
from streamjury_training import trainer
from streamjury_training.data import read_labelled
from streamjury_training.evaluation import Marks, try_model
from streamjury_training.examples import Examples
from streamjury_training.metrics import wilson
from streamjury_training.progress import console
from streamjury_training.recipe import Recipe

# A target that a small sample can reach, and that its accuracy is short of.
CORPORA = {
    "tweeteval_sentiment": ("tweets", 0.7),
    "r52": ("documents", 0.95),
    "20newsgroups": ("documents", 0.9),
}
TEST_ROWS = 2000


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
    parser.add_argument("--rows", type=int, default=500)
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--members", type=lambda names: tuple(names.split(",")))
    options = parser.parse_args()

    console.quiet = True
    print("| Corpus | Target | Tried on | Accuracy | Kept | Precision (lowest) | Draws that miss |")
    print("|---" * 7 + "|")
    for name in options.names:
        kind, target = CORPORA[name]
        paths = (options.corpora / name / f"{split}.jsonl.gz" for split in ("train", "test"))
        train, test = (read_labelled(kind, [path]) for path in paths)
        draws: dict[str, list[Marks]] = {"other training rows": [], "test split": []}
        for seed in range(options.draws):
            recipe = Recipe(kind, members=options.members, seed=seed, target_precision=target)
            trained = trainer.train(name, recipe, sample(train, 0, options.rows, seed))
            unseen = sample(train, options.rows, TEST_ROWS, seed), sample(test, 0, TEST_ROWS, seed)
            for marks, examples in zip(draws.values(), unseen, strict=True):
                marks.append(try_model(Model(trained.contents, digest=""), examples).marks)
        for split, marks in draws.items():
            row = [f"`{name}`", str(target), split, *cells(marks, target)]
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
