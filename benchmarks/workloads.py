"""The messages that every contestant gets, and the models that they label them with."""

import argparse
import gzip
import random
import string
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import orjson

OURS = "streamjury"
PEERS = Path(__file__).resolve().parent / "peers"
PEERS_PYTHON = str(PEERS.parents[1] / ".venv-bench/bin/python")
TWEETS = "tweeteval_sentiment"


def simple_post(id: int, text: str) -> dict:
    return {"id": str(id), "text": text, "lang": "en"}


def x_post(id: int, text: str) -> dict:
    """Shaped as a post of X's API v1.1, most of which is about its author and its links."""
    user = {"id": id // 7, "id_str": str(id // 7), "name": "A reader", "description": text}
    user |= {f"profile_image_url_{n}": f"https://example.org/{id}/{n}.jpg" for n in range(14)}
    user |= {f"count_{n}": id % (n + 997) for n in range(16)}
    link = {"url": "https://example.org/a", "expanded_url": f"https://example.org/{id}"}
    entities = {kind: [link | {"indices": [0, 23]}] * 3 for kind in ("urls", "media", "mentions")}
    post = {"created_at": "Sat Jan 02 09:00:00 +0000 2027", "id": id, "id_str": str(id)}
    post |= {"text": text, "truncated": False, "user": user, "entities": entities}
    return post | {f"in_reply_to_{n}": None for n in range(16)} | {"lang": "en"}


@dataclass(frozen=True)
class Workload:
    title: str
    form: str
    corpus: str
    # How many messages to send, for each one that --count asks for.
    share: float = 1.0
    varied: bool = False
    tweets_joined: int = 1
    post: Callable[[int, str], dict] = simple_post

    @property
    def kind(self) -> str:
        return "tweets" if self.form == "tweets" else "documents"

    def messages(self, data: Path) -> Iterator[tuple[bytes, bytes]]:
        """Keys and values without end, the same on every call."""
        with gzip.open(data / self.corpus / "test.jsonl.gz") as lines:
            texts = [orjson.loads(line)["text"] for line in lines]
        joined = self.tweets_joined
        texts = [" ".join(texts[start : start + joined]) for start in range(0, len(texts), joined)]
        chance = random.Random(0)
        letters = (string.ascii_lowercase * 10)[:256].encode()
        for number, text in enumerate(cycle(texts), 1_790_000_000_000_000_000):
            if self.varied:
                text += " " + chance.randbytes(8).translate(letters).decode()
            if self.form == "tweets":
                yield b"%d" % number, orjson.dumps(self.post(number, text))
            else:
                yield b"%d" % number, text.encode()

    def our_model(self, options: argparse.Namespace) -> str | None:
        model = getattr(options, f"{self.form}_model")
        return str(Path(model).resolve()) if model and Path(model).is_dir() else model

    def peer_model(self, data: Path, folder: Path) -> Path:
        """Trained when it is first asked for."""
        model, corpus = folder / f"{self.form}.model", data / self.corpus / "train.jsonl.gz"
        if not model.exists():
            subprocess.run(
                [PEERS_PYTHON, PEERS / "models.py", self.form, corpus, model], check=True
            )
        return model


def add_model_options(parser: argparse.ArgumentParser) -> None:
    for form in ("tweets", "json", "xml", "text"):
        parser.add_argument(f"--{form}-model", help="our model, in place of the starter")


WORKLOADS = {
    "varied": Workload("Tweets that each hold an unseen word", "tweets", TWEETS, varied=True),
    "repeating": Workload("Tweets that repeat", "tweets", TWEETS),
    "long": Workload("Posts of 1,000 characters", "tweets", TWEETS, 0.15, True, tweets_joined=10),
    "platform": Workload("X's payloads of 3 KB", "tweets", TWEETS, 0.1, True, post=x_post),
    "json": Workload("JSON documents", "json", "datagov_agency_json", share=0.12),
    "xml": Workload("XML documents", "xml", "medquad_qtype_xml", share=0.08),
    "text": Workload("Text documents", "text", "r52", share=0.12),
}
