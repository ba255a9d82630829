"""The demo's messages, from `samples.toml`."""

import random
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from itertools import cycle
from typing import NamedTuple

import orjson

WRITTEN = tomllib.loads(files(__package__).joinpath("samples.toml").read_text(encoding="utf-8"))
LAYOUTS = {
    "json": '{{"title": "{title}", "description": "{description}"}}',
    "xml": "<dataset><title>{title}</title><description>{description}</description></dataset>",
    "html": "<!doctype html><html><body><h1>{title}</h1><p>{description}</p></body></html>",
    "text": "{title}\n\n{description}",
}
TWEETS_TO_A_DOCUMENT = 5


class Sample(NamedTuple):
    pipeline: str
    caption: str
    value: bytes


def samples() -> Iterator[Sample]:
    """Tweets without end, and a document after every few."""
    tweets = [(text, lang) for lang, texts in WRITTEN["tweets"].items() for text in texts]
    random.Random(1).shuffle(tweets)
    documents = cycle(WRITTEN["documents"])
    for number, (text, lang) in enumerate(cycle(tweets)):
        yield Sample("tweets", text, orjson.dumps({"id": str(number), "text": text, "lang": lang}))
        if number % TWEETS_TO_A_DOCUMENT == 0:
            document = next(documents)
            value = LAYOUTS[document["form"]].format_map(document).encode()
            yield Sample("documents", "{form}: {title}".format_map(document), value)
