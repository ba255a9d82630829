"""The document paper's table: three networks and their stack, on TF-IDF and on CBOW.

    python benchmarks/document_paper.py CORPORA [--models DIR] [--speed]

CORPORA holds a folder for each corpus, with `train.jsonl.gz` and `test.jsonl.gz`.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from streamjury.bundle.contents import save
from streamjury.model import Model, load
from streamjury_training.corpus import build_corpus
from streamjury_training.data import Examples, read_labelled
from streamjury_training.evaluation.trial import evaluate
from streamjury_training.members import fitter_class
from streamjury_training.neural.learning import input_specs
from streamjury_training.recipe import Recipe
from streamjury_training.splits import hold_out
from streamjury_training.trainer import train

CORPORA = ["reuters46", "datagov_agency_json", "medquad_qtype_xml"]
MEASURES = ["accuracy", "macro_precision", "macro_recall", "macro_f1"]
ROUNDS, MESSAGES, KERAS_BATCH = 3, 2000, 256


class BatchedKeras:
    """The model's networks as compiled Keras graphs, on our tokeniser and under our combiner.

    They are left untrained, since their weights do not change their cost.
    """

    def __init__(self, model: Model, recipe: Recipe, examples: Examples) -> None:
        import tensorflow as tf  # only after training's own imports, which quieten it

        corpus = build_corpus(recipe, *examples)
        rows = hold_out(corpus).others
        self._tokenise, self._combiner = corpus.vocabulary.tokeniser(), model.jury.first.combiner
        drafts = [fitter_class(name)(corpus).draft(rows) for name in model.jury.members]
        self._networks = [
            (draft.feed, tf.function(draft.network, [input_specs(draft.network)], autograph=False))
            for draft in drafts
        ]

    def judge(self, texts: list[str], by_length: bool) -> None:
        tokens, scores = self._tokenise(texts), []
        for feed_of, network in self._networks:
            feed = feed_of(tokens)
            order = np.argsort(feed.lengths) if by_length else np.arange(tokens.size)
            batches = np.array_split(order, -(-tokens.size // KERAS_BATCH))
            scored = np.concatenate([network([*feed.inputs(batch)]) for batch in batches])
            scores.append(scored[np.argsort(order)])
        self._combiner.probabilities(scores).tolist()


def cpu_seconds(job: Callable[[], object]) -> float:
    started = time.process_time()
    job()
    return time.process_time() - started


def speed_cells(model: Model, keras: BatchedKeras, texts: list[str]) -> list[str]:
    """Our rate, then for each peer our rate over its: the median (least to most) of the rounds."""
    texts = (texts * -(-MESSAGES // len(texts)))[:MESSAGES]
    jobs = [partial(model.judge, texts), *(partial(keras.judge, texts, by) for by in (False, True))]
    _warm_up, *rounds = ([cpu_seconds(job) for job in jobs] for _ in range(1 + ROUNDS))
    ours, *peers = np.transpose(rounds)
    ratios = [peer / ours for peer in peers]
    return [
        f"{MESSAGES / median(ours):,.0f}",
        *(f"{median(own):.2f} ({min(own):.2f} to {max(own):.2f})" for own in ratios),
    ]


def score_cells(model: Model, test: Examples) -> list[list[str]]:
    report = evaluate(model, test)
    return [
        [
            name,
            *(f"{scores[measure]:.3f}" for measure in MEASURES),
            "{:.3f} to {:.3f}".format(*scores["intervals"]["accuracy"]),
        ]
        for name, scores in (report["members"] | {"stack": report}).items()
    ]


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--corpora", nargs="+", default=CORPORA)
    parser.add_argument(
        "--vectors", nargs="+", choices=["tfidf", "cbow", "weighted"], default=["tfidf", "cbow"]
    )
    parser.add_argument("--models", type=Path, help="keep the models here, and reuse those it has")
    parser.add_argument("--speed", action="store_true", help="time them beside batched Keras")
    options = parser.parse_args()
    if missing := [name for name in options.corpora if not (options.data / name).is_dir()]:
        parser.error(f"{options.data} has no folder {missing[0]}; add it, or narrow --corpora")
    return options


def main(options: argparse.Namespace, models: Path) -> None:
    columns = ["Model", "Accuracy", "Precision", "Recall", "F1", "Accuracy's 95% interval"]
    if options.speed:
        columns = ["A CPU-second", "Over Keras, in arrival order", "Over Keras, sorted by length"]
    print_row("Corpus", "Vectors", *columns)
    print("|---" * (2 + len(columns)) + "|")
    for corpus in options.corpora:
        examples, test = (
            read_labelled("documents", [options.data / corpus / f"{split}.jsonl.gz"])
            for split in ("train", "test")
        )
        for vectors in options.vectors:
            recipe = Recipe("documents", "paper", vectors=vectors)
            folder = models / f"{corpus}-{vectors}"
            if not folder.exists():
                save(train(folder.name, recipe, examples).contents, folder)
            model = load(folder)
            if options.speed:
                rows = [speed_cells(model, BatchedKeras(model, recipe, examples), test.texts)]
            else:
                rows = score_cells(model, test)
            for cells in rows:
                print_row(f"`{corpus}`", vectors, *cells)


if __name__ == "__main__":
    given = arguments()
    with tempfile.TemporaryDirectory() as scratch:
        main(given, given.models or Path(scratch))
