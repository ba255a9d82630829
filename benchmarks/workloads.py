"""The messages that every contestant gets."""

import gzip
import random
import string
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import orjson


@dataclass(frozen=True)
class Workload:
    title: str
    form: str
    corpus: str
    # How many messages to send, for each one that --count asks for.
    share: float = 1.0
    varied: bool = False

    @property
    def kind(self) -> str:
        return "tweets" if self.form == "tweets" else "documents"

    def messages(self, data: Path) -> Iterator[tuple[bytes, bytes]]:
        """Keys and values without end, the same on every call."""
        with gzip.open(data / self.corpus / "test.jsonl.gz") as lines:
            texts = [orjson.loads(line)["text"] for line in lines]
        chance = random.Random(0)
        for number, text in enumerate(cycle(texts), 1_790_000_000_000_000_000):
            if self.varied:
                text += " " + "".join(chance.choices(string.ascii_lowercase, k=8))
            if self.form == "tweets":
                yield b"%d" % number, orjson.dumps({"id": str(number), "text": text, "lang": "en"})
            else:
                yield b"%d" % number, text.encode()


WORKLOADS = {
    "varied": Workload(
        "Tweets that each hold an unseen word", "tweets", "tweeteval_sentiment", varied=True
    ),
    "repeating": Workload("Tweets that repeat", "tweets", "tweeteval_sentiment"),
    "json": Workload("JSON documents", "json", "datagov_agency_json", share=0.1),
    "xml": Workload("XML documents", "xml", "medquad_qtype_xml", share=0.1),
}
