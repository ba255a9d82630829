"""A model's tweets per CPU-second, over those of a bare RoBERTa-base forward pass.

python benchmarks/against_roberta.py MODEL tweeteval_sentiment/test.jsonl.gz

RoBERTa runs in float32 on one thread, in batches of like length, and its tokeniser is not timed.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import tensorflow as tf

import streamjury
from streamjury.members.encoder import Pieces
from streamjury_training.data import read_labelled
from streamjury_training.neural.bert import Bert, padded
from streamjury_training.neural.pretrained import open_encoder

ROUNDS, BATCH = 3, 32


def rate(work: Callable[[], object], count: int) -> float:
    started = time.process_time()
    work()
    return count / (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("data", type=Path)
    parser.add_argument("--count", type=int, default=320, help="tweets in a round")
    options = parser.parse_args()

    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    pretrained = open_encoder("FacebookAI/roberta-base")
    pieces = Pieces(pretrained.pieces, 512)
    forward = tf.function(Bert(pretrained), input_signature=[tf.TensorSpec([None, None], tf.int32)])
    forward(padded([pieces.of_text("warming up")]))
    model = streamjury.load(options.model)
    model.warm_up()

    texts, random = read_labelled("tweets", [options.data]).texts, np.random.default_rng(0)
    ours, theirs = [], []
    for _ in range(ROUNDS):
        some = random.choice(texts, options.count, replace=False).tolist()
        ids = sorted(map(pieces.of_text, some), key=len)
        batches = [padded(ids[start : start + BATCH]) for start in range(0, len(ids), BATCH)]
        ours.append(rate(lambda some=some: model.classify(some), len(some)))
        theirs.append(rate(lambda batches=batches: list(map(forward, batches)), len(some)))
    ratios = np.divide(ours, theirs)
    print(
        f"{model.id}: {statistics.median(ours):.0f} tweets a CPU-second; "
        f"RoBERTa-base: {statistics.median(theirs):.1f}; "
        f"ratio {np.median(ratios):.1f} ({ratios.min():.1f} to {ratios.max():.1f})"
    )


if __name__ == "__main__":
    main()
