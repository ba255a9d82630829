"""Prints the CPU seconds of calls from Python: `calls.py WHO FORM MODEL TEXTS.json BATCH`."""

import sys
import time
from pathlib import Path

import orjson
from models import Svm, clean

who, form, path, source, size = sys.argv[1:]
texts = orjson.loads(Path(source).read_bytes())
if form != "tweets":
    texts = [text.encode() for text in texts]

if who in ("streamjury", "with-scores"):
    import streamjury

    call = classify = streamjury.load(path).classify
    if who != "streamjury":

        def call(batch):
            return [verdict.scores for verdict in classify(batch)]
elif form == "tweets":
    import fasttext

    # The texts are cleaned for it before the clock starts.
    texts, predict = list(map(clean, texts)), fasttext.load_model(path).predict

    def call(batch):
        return predict(batch if len(batch) > 1 else batch[0], k=-1)
else:
    call = Svm(path, form).scores

batches = [texts[start : start + int(size)] for start in range(0, len(texts), int(size))]
call(batches[0])
started = time.process_time()
for batch in batches:
    call(batch)
print(time.process_time() - started)
