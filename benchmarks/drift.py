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
from streamjury.intake.readings import Kind
from streamjury.model import Model, load
from streamjury.observe.spread import WINDOW_TEXTS, Spread
from streamjury_training.data.examples import Examples
from streamjury_training.recipe import Recipe
from streamjury_training.trainer import train

SAME = "none"
# A corpus may be followed by the start of the labels to take from it.
MODELS: dict[tuple[Kind, str], list[tuple[str, str]]] = {
    ("tweets", "tweeteval_sentiment"): [("language", "tass_general"), ("subject", "r8")],
    ("tweets", "umsab_es"): [("language", "tweeteval_sentiment")],
    ("documents", "datagov_agency_json"): [("language", "tass_general"), ("subject", "r8")],
    ("documents", "20newsgroups comp."): [
        ("subject", "20newsgroups rec."),
        ("subject", "20newsgroups sci."),
    ],
}
TWEET_CHARACTERS = 280


def read(data: Path, corpus: str, split: str, kind: Kind) -> Examples:
    """The texts as a model of that kind would get them."""
    folder, _, prefix = corpus.partition(" ")
    with gzip.open(data / folder / f"{split}.jsonl.gz") as lines:
        rows = [row for row in map(orjson.loads, lines) if row["label"].startswith(prefix)]
    labels = [row["label"] for row in rows]
    if kind == "tweets":
        return Examples([row["text"][:TWEET_CHARACTERS] for row in rows], labels)
    with closing(open_reader(kind)) as reader:
        readings = reader.read_texts([row["text"] for row in rows])
    return Examples([reading.text for reading in readings], labels)


def trained(kind: Kind, examples: Examples) -> Model:
    recipe = Recipe(kind, members=("ngram", "centroid"))
    with tempfile.TemporaryDirectory() as folder:
        save(train("drift", recipe, examples).contents, Path(folder))
        return load(folder)


def windows(model: Model, texts: list[str]) -> list[dict[str, float]]:
    drifts = []
    for start in range(0, max(1, len(texts) - WINDOW_TEXTS + 1), WINDOW_TEXTS):
        window = texts[start : start + WINDOW_TEXTS]
        spread = Spread(model)
        spread.add(model.judge(window))
        drifts.append(spread.drift())
    return drifts


def main(data: Path) -> None:
    print(f"| Trained on | Stream | Change | {' | '.join(SIGNALS)} | Windows that fire |")
    print("|---" * 7 + "|")
    for (kind, own), changes in MODELS.items():
        model = trained(kind, read(data, own, "train", kind))
        for change, corpus in [(SAME, own), *changes]:
            drifts = windows(model, read(data, corpus, "test", kind).texts)
            worst = max if change == SAME else min
            sizes = " | ".join(f"{worst(it[signal] for it in drifts):.2f}" for signal in SIGNALS)
            fired = sum(max(it.values()) > 1 for it in drifts)
            print(f"| `{own}` | `{corpus}` | {change} | {sizes} | {fired} of {len(drifts)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
