"""The CPU time and peak memory of `streamjury train`, by the number of rows.

python benchmarks/training_size.py LABELLED [--kind tweets] [--rows 100000 1000000]

Past the rows that LABELLED has, a row joins halves of two texts that share a label. Every second
one of those gets a made-up word, so that the vocabulary goes on growing as a real one does.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from string import ascii_lowercase

import orjson

from streamjury_training.data import read_labelled
from streamjury_training.data.examples import Examples


def endless(examples: Examples) -> Iterator[tuple[str, str]]:
    draw, rows, by_label = random.Random(0), list(zip(*examples, strict=True)), defaultdict(list)
    draw.shuffle(rows)
    yield from rows
    for text, label in rows:
        by_label[label].append(text.split())
    while True:
        label = draw.choice(examples.labels)
        start, end = draw.choices(by_label[label], k=2)
        rare = "".join(draw.choices(ascii_lowercase, k=draw.choice([0, 0, 4, 7])))
        yield " ".join([*start[: len(start) // 2], rare, *end[len(end) // 2 :]]), label


def cost(kind: str, rows: Iterator[tuple[str, str]], folder: Path) -> tuple[float, float]:
    """CPU-seconds and GB."""
    data = folder / "rows.jsonl"
    with data.open("wb") as file:
        file.writelines(orjson.dumps({"text": text, "label": own}) + b"\n" for text, own in rows)
    command = ["-m", "streamjury", "train", kind, "--data", data, "--out", folder / "model"]
    child = subprocess.Popen([sys.executable, *command], stdout=sys.stderr)
    _, status, used = os.wait4(child.pid, 0)
    if status:
        sys.exit("training failed")
    return used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labelled", type=Path)
    parser.add_argument("--kind", choices=["tweets", "documents"], default="tweets")
    parser.add_argument("--rows", type=int, nargs="+", default=[2000, 100_000, 1_000_000])
    options = parser.parse_args()
    examples = read_labelled(options.kind, [options.labelled])
    print("| Rows | CPU-seconds | Peak memory, GB |\n|---|---|---|")
    for rows in options.rows:
        with tempfile.TemporaryDirectory() as folder:
            seconds, memory = cost(options.kind, islice(endless(examples), rows), Path(folder))
        print(f"| {rows:,} | {seconds:.0f} | {memory:.1f} |", flush=True)


if __name__ == "__main__":
    main()
