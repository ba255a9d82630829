"""Labels a file of tweets with fastText: `script.py MODEL FILE.jsonl|FILE.csv`."""

import csv
import gc
import sys
from itertools import islice
from pathlib import Path

import orjson
from models import FastText

model, path = FastText(sys.argv[1]), sys.argv[2]
is_csv = path.endswith(".csv")
gc.freeze()
gc.set_threshold(100_000)
with Path(path).open("r" if is_csv else "rb", newline="" if is_csv else None) as file:
    tweets = csv.DictReader(file) if is_csv else map(orjson.loads, file)
    line = 1
    while batch := list(islice(tweets, 2000)):
        sources = [{"file": path, "line": number} for number in range(line, line + len(batch))]
        sys.stdout.buffer.write(b"\n".join([*model.parsed_verdicts(batch, sources), b""]))
        line += len(batch)
