"""Print InterTASS as more training data for UMSAB Spanish, whose NEU covers NONE too.

python benchmarks/intertass.py CORPORA > intertass.jsonl

A tweet that is in any split of UMSAB is left out.
"""

import json
import re
import sys
from pathlib import Path

from streamjury_training.data import read_labelled


def letters(text: str) -> str:
    return re.sub(r"@\w+|http\S*|[\W\d]", "", text.lower())


corpora = Path(sys.argv[1])
umsab = read_labelled("tweets", sorted((corpora / "umsab_es").glob("*.jsonl.gz")))
taken = set(map(letters, umsab.texts))
intertass = read_labelled("tweets", sorted((corpora / "intertass").glob("*.jsonl.gz")))
for text, label in zip(*intertass, strict=True):
    if letters(text) not in taken:
        print(json.dumps({"text": text, "label": "NEU" if label == "NONE" else label}))
