"""The messages that every contestant gets, and the models that they label them with."""

import argparse
import gzip
import random
import string
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import orjson
import payloads

OURS = "streamjury"
HERE = Path(__file__).resolve().parent
PEERS, MODELS = HERE / "peers", HERE / "models"
PEERS_PYTHON = str(HERE.parent / ".venv-bench/bin/python")
TWEETS, JSON, XML, TEXT = "tweeteval_sentiment", "datagov_agency_json", "medquad_qtype_xml", "r52"
_FORMS = {TWEETS: "tweets", JSON: "json", XML: "xml", TEXT: "text"}
_STARTERS = {TWEETS: "sentiment-en", JSON: "topics-gov"}
# A slow preset gets this share of the messages, so that every turn takes a few seconds.
_SHARES = {("accurate", TWEETS): 1 / 600, ("paper", TWEETS): 1 / 120, ("paper", JSON): 1 / 8}


@dataclass(frozen=True)
class Workload:
    title: str
    corpus: str
    form: str  # which tells a peer how to read it
    wrap: Callable[[int, str], bytes] = payloads.as_it_is
    share: float = 1.0  # how many messages to send, for each one that --count asks for
    tweets_joined: int = 1
    varied: bool = True

    @property
    def kind(self) -> str:
        return "tweets" if self.corpus == TWEETS else "documents"

    def messages(self, data: Path) -> Iterator[tuple[bytes, bytes]]:
        """Keys and values without end, the same on every call."""
        with gzip.open(data / self.corpus / "test.jsonl.gz") as lines:
            texts = [orjson.loads(line)["text"] for line in lines]
        joined = self.tweets_joined
        texts = [" ".join(texts[start : start + joined]) for start in range(0, len(texts), joined)]
        chance = random.Random(0)
        letters = (string.ascii_lowercase * 10)[:256].encode()
        for number, text in enumerate(cycle(texts), 1_790_000_000_000_000_000):
            if self.kind == "tweets" and self.varied:
                text += " " + chance.randbytes(8).translate(letters).decode()
            yield b"%d" % number, self.wrap(number, text)

    def our_share(self, preset: str) -> float:
        return _SHARES.get((preset, self.corpus), 1)

    def our_model(self, options: argparse.Namespace) -> str:
        """A starter, or else trained when it is first asked for."""
        if options.preset == "fast" and self.corpus in _STARTERS:
            return _STARTERS[self.corpus]
        model = MODELS / f"{self.corpus}-{options.preset}"
        if not model.exists():
            command = [sys.executable, "-m", "streamjury", "train", self.kind, "--out", model]
            command += ["--data", self._training(options.data), "--preset", options.preset]
            if options.lexicons and self.kind == "tweets":
                command += ["--lexicons", options.lexicons]
            subprocess.run(command, check=True, stdout=sys.stderr)
        return str(model)

    def peer_model(self, data: Path) -> Path:
        """Trained when it is first asked for."""
        model = MODELS / f"{self.corpus}.peer"
        if not model.exists():
            MODELS.mkdir(exist_ok=True)
            command = [PEERS_PYTHON, PEERS / "models.py", _FORMS[self.corpus]]
            subprocess.run([*command, self._training(data), model], check=True)
        return model

    def _training(self, data: Path) -> Path:
        return data / self.corpus / "train.jsonl.gz"


def common_options(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--preset", choices=["fast", "accurate", "paper"], default="fast")
    parser.add_argument("--lexicons", type=Path, help="to train the tweet paper's model")
    return parser


_post = payloads.simple_post
WORKLOADS = {
    "varied": Workload("Tweets that each hold an unseen word", TWEETS, "tweets", _post),
    "repeating": Workload("Tweets that repeat", TWEETS, "tweets", _post, varied=False),
    "long": Workload("Posts of 1,000 characters", TWEETS, "tweets", _post, 0.15, tweets_joined=10),
    "x": Workload("X's payloads of 3 KB", TWEETS, "tweets", payloads.x_post, 0.2),
    "bluesky": Workload("Bluesky's posts", TWEETS, "bluesky", payloads.bluesky_post, 0.3),
    "mastodon": Workload("Mastodon's statuses", TWEETS, "mastodon", payloads.mastodon_post, 0.1),
    "json": Workload("JSON documents", JSON, "json", share=0.15),
    "xml": Workload("XML documents", XML, "xml", share=0.12),
    "text": Workload("Text documents", TEXT, "text", share=0.15),
    "html": Workload("HTML pages", TEXT, "html", payloads.page, 0.025),
    "docx": Workload("DOCX files", TEXT, "docx", payloads.word_file, 0.025),
    "pdf": Workload("PDF files", TEXT, "pdf", payloads.pdf, 0.01),
}
# Reading a message costs the same with any preset, so the others are timed on these alone.
FOR_EVERY_PRESET = ["varied", "json"]
