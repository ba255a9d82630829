"""A trained model: texts in, verdicts out."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from streamjury.bundle import contents as bundle
from streamjury.bundle.folder import locate
from streamjury.ensemble.evidence import Evidence, evidence
from streamjury.intake import open_reader
from streamjury.intake.readings import Content, Refusal
from streamjury.text.tokeniser import Tokeniser
from streamjury.text.tokens import Tokens

_DECIMALS = 6
# Enough to spread the cost of a call, and few enough to stay in the processor's cache.
_CHARACTERS_AT_ONCE = 100_000


@dataclass(slots=True)
class Verdict:
    label: str
    confidence: float
    scores: dict[str, float]
    uncertain: bool = False
    members: dict[str, str] | None = None
    evidence: list[Evidence] | None = None
    format: str | None = None
    truncated: bool = False


class Verdicts(NamedTuple):
    """The verdicts of a batch, as columns in the order of `Verdict`'s fields."""

    labels: list[str]
    confidences: list[float]
    scores: list[dict[str, float]]
    uncertain: list[bool]
    members: list[Any]
    evidence: list[Any]


class Model:
    """Holds no state that a call changes, so threads may share one."""

    def __init__(self, contents: bundle.Contents, digest: str) -> None:
        self.id = f"{contents.name}@{digest}"
        self.kind, self.lang, self.labels = contents.kind, contents.lang, contents.labels
        self.jury, self.doubt = contents.jury, contents.doubt
        self._tokeniser = Tokeniser(contents.vocabulary)

    def __repr__(self) -> str:
        return f"<Model {self.id}: {self.kind}, {self.lang}, {len(self.labels)} labels>"

    def classify(self, texts: Iterable[str | bytes], *, explain: bool = False) -> list[Verdict]:
        """A verdict for each tweet's text, or for each document's text or bytes.

        Raises `Refusal` for a document that can never be labelled.
        """
        if isinstance(texts, str | bytes):
            raise TypeError("classify takes a list of texts; for one text, pass [text]")
        items: list[Any] = list(texts)
        if self.kind == "tweets":
            return list(map(Verdict, *self.judge(items, explain=explain)))
        documents = _read_documents(items)
        judged = self.judge([document.text for document in documents], explain=explain)
        return [
            Verdict(*fields, **document.extras or {})
            for document, *fields in zip(documents, *judged, strict=True)
        ]

    def judge(self, texts: Sequence[str], *, explain: bool = False) -> Verdicts:
        """The verdicts on texts that intake has already read."""
        columns: list[list[Any]] = [[] for _ in Verdicts._fields]
        for tokens in self.tokenise(texts):
            for column, more in zip(columns, self._judge(tokens, explain), strict=True):
                column.extend(more)
        return Verdicts(*columns)

    def tokenise(self, texts: Sequence[str]) -> Iterator[Tokens]:
        """The texts' tokens, a part at a time."""
        part_of = np.cumsum(np.fromiter(map(len, texts), np.int64)) // _CHARACTERS_AT_ONCE
        cuts = [0, *(np.flatnonzero(np.diff(part_of)) + 1), len(texts)] if len(texts) else []
        return (self._tokeniser(texts[start:end]) for start, end in pairwise(cuts))

    def warm_up(self) -> None:
        """Compile or load every kernel, so that none is in the middle of a stream."""
        texts = ["warming up, not #compiling mid-stream"]
        self.judge(texts, explain=True)
        if cascade := self.jury.cascade:
            scores = list(cascade.scores(self._tokeniser(texts)).values())
            cascade.combiner.probabilities([scores[0], *scores])

    def _judge(self, tokens: Tokens, explain: bool) -> Verdicts:
        hearing, labels = self.jury.hear(tokens), self.labels
        best = hearing.probabilities.argmax(1).tolist()
        scores = hearing.probabilities.round(_DECIMALS)
        confidences = scores.max(1)
        votes: list[Any] = [None] * tokens.size
        words: list[Any] = [None] * tokens.size
        if explain:
            votes = [{name: labels[at] for name, at in own.items()} for own in hearing.votes()]
            words = [evidence(self.jury.first, tokens, text, at) for text, at in enumerate(best)]
        return Verdicts(
            [labels[at] for at in best],
            confidences.tolist(),
            [dict(zip(labels, row)) for row in scores.tolist()],  # noqa: B905  (twice as fast)
            self.doubt.uncertain(tokens, confidences).tolist(),
            votes,
            words,
        )


def _read_documents(items: list[Any]) -> list[Content]:
    with closing(open_reader("documents")) as reader:
        readings: list[Any] = reader.read_texts(items)
    for position, reading in enumerate(readings):
        if isinstance(reading, Refusal):
            raise Refusal(reading.reason, f"document {position}: {reading.detail}")
    return readings


def load(model: str | Path) -> Model:
    """Open a model folder, or a starter model by its name."""
    return Model(*bundle.load(locate(model)))
