"""Drift on streams of a model's own kind, of another language and of another subject.

    python benchmarks/drift.py DATA

Every stream is a test split. Each figure is the highest over the stream's windows of 1,000 texts
where drift should not show, and the lowest where it should.
"""

import gzip
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import orjson

from streamjury.bundle.contents import save
from streamjury.ensemble.drift import SIGNALS
from streamjury.intake import open_reader
from streamjury.model import Model, load
from streamjury.observe.spread import WINDOW_TEXTS, Spread
from streamjury_training.examples import Examples
from streamjury_training.recipe import Recipe
from streamjury_training.trainer import train

SAME = "none"
# The model, what changes, the corpus, and the start of the labels to take from it.
STREAMS = [
    ("sentiment-en", SAME, "tweeteval_sentiment", ""),
    ("sentiment-en", "language", "tass_general", ""),
    ("sentiment-en", "subject", "r8", ""),
    ("sentiment-es", SAME, "umsab_es", ""),
    ("sentiment-es", "language", "tweeteval_sentiment", ""),
    ("topics-gov", SAME, "datagov_agency_json", ""),
    ("topics-gov", "language", "tass_general", ""),
    ("topics-gov", "subject", "reuters46", ""),
    ("computers", SAME, "20newsgroups", "comp."),
    ("computers", "subject", "20newsgroups", "rec."),
    ("computers", "subject", "20newsgroups", "sci."),
]
TWEET_CHARACTERS = 280


def read(file: Path, prefix: str) -> Examples:
    with gzip.open(file) as lines:
        rows = [row for row in map(orjson.loads, lines) if row["label"].startswith(prefix)]
    return Examples([row["text"] for row in rows], [row["label"] for row in rows])


def through_intake(documents: list[str]) -> list[str]:
    with closing(open_reader("documents")) as reader:
        return [reading.text for reading in reader.read_texts(documents)]


def computers(data: Path) -> Model:
    """A model of the five newsgroups on computers, to which the others are new subjects."""
    documents, labels = read(data / "20newsgroups/train.jsonl.gz", "comp.")
    examples = Examples(through_intake(documents), labels)
    with tempfile.TemporaryDirectory() as folder:
        save(train("computers", Recipe("documents"), examples).contents, Path(folder))
        return load(folder)


def windows(model: Model, texts: list[str]) -> list[dict[str, float]]:
    if model.kind == "tweets":
        texts = [text[:TWEET_CHARACTERS] for text in texts]
    else:
        texts = through_intake(texts)
    drifts = []
    for start in range(0, max(1, len(texts) - WINDOW_TEXTS + 1), WINDOW_TEXTS):
        window = texts[start : start + WINDOW_TEXTS]
        spread = Spread(model)
        spread.add(model.judge(window))
        drifts.append(spread.drift())
    return drifts


def main(data: Path) -> None:
    own = {"computers": computers(data)}
    print(f"| Model | Stream | Change | {' | '.join(SIGNALS)} | Windows that fire |")
    print("|---" * 7 + "|")
    for name, change, corpus, prefix in STREAMS:
        texts = read(data / corpus / "test.jsonl.gz", prefix).texts
        drifts = windows(own.get(name) or load(name), texts)
        worst = max if change == SAME else min
        figures = " | ".join(f"{worst(it[signal] for it in drifts):.2f}" for signal in SIGNALS)
        fired = sum(max(it.values()) > 1 for it in drifts)
        stream = f"`{corpus}`" + f" {prefix}*" * bool(prefix)
        print(f"| `{name}` | {stream} | {change} | {figures} | {fired} of {len(drifts)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
