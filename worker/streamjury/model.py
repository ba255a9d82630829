"""A trained model: texts in, verdicts out."""

import atexit
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from streamjury.bundle import contents as bundle
from streamjury.bundle.folder import locate
from streamjury.ensemble.doubt import known_shares
from streamjury.ensemble.evidence import evidence
from streamjury.ensemble.jury import Hearing
from streamjury.intake import open_reader
from streamjury.intake.columns import Messages, Readings, from_fields
from streamjury.intake.readings import Reader, Refusal
from streamjury.packed import Packed
from streamjury.solo import Solo
from streamjury.text.texts import Texts
from streamjury.text.tokeniser import Tokeniser
from streamjury.text.tokens import Tokens
from streamjury.verdict import Verdict
from streamjury.verdicts import Verdicts

# Enough to spread the cost of a call, and few enough to stay in the processor's cache.
_BYTES_AT_ONCE = {"tweets": 60_000, "documents": 160_000}
# A network is quicker on many texts of one length.
_BYTES_FOR_NETWORKS = 250_000
_extras = lru_cache(maxsize=64)(from_fields)


class Model:
    """Holds no state that a call changes, so threads may share one."""

    def __init__(self, contents: bundle.Contents, digest: str) -> None:
        self.id = f"{contents.name}@{digest}"
        self.kind, self.lang, self.labels = contents.kind, contents.lang, contents.labels
        self.jury, self.doubt, self.training = contents.jury, contents.doubt, contents.training
        self.fingerprints = contents.fingerprints
        self._tokeniser = Tokeniser(contents.vocabulary)
        costly = any(member.costly for member in self.jury.members.values())
        self._bytes_at_once = _BYTES_FOR_NETWORKS if costly else _BYTES_AT_ONCE[self.kind]

    def __getstate__(self) -> dict[str, Any]:
        """`_solo` would add a second copy of the tables."""
        return {name: value for name, value in vars(self).items() if name != "_solo"}

    def __repr__(self) -> str:
        return f"<Model {self.id}: {self.kind}, {self.lang}, {len(self.labels)} labels>"

    def classify(self, texts: Iterable[str | bytes], *, explain: bool = False) -> list[Verdict]:
        """A verdict for each tweet's text, or for each document's text or bytes.

        Raises `Refusal` for a document that can never be labelled.
        """
        if isinstance(texts, (str, bytes)):
            raise TypeError("classify takes a list of texts; for one text, pass [text]")
        items: list[Any] = list(texts)
        wanted = str if self.kind == "tweets" else (str, bytes)
        if not all(map(isinstance, items, repeat(wanted))):
            position, item = next(it for it in enumerate(items) if not isinstance(it[1], wanted))
            raise TypeError(f"item {position} is of type {type(item).__name__}, and not a text")
        if self.kind == "tweets":
            if len(items) == 1 and not explain and (verdict := self._solo(items[0])):
                return [verdict]
            return self.judge(items, explain=explain).as_objects()
        readings = _read_documents(items)
        verdicts = self.judge(readings.texts, explain=explain).as_objects()
        for verdict, extras in zip(verdicts, map(_extras, readings.extras), strict=True):
            verdict.format, verdict.truncated = extras["format"], "truncated" in extras
        return verdicts

    def judge(self, texts: Sequence[str], *, explain: bool = False) -> Verdicts:
        """The verdicts on texts that intake has already read."""
        if len(texts) == 1:
            return self._judge(self._tokeniser(texts), explain)
        parts = [self._judge(tokens, explain) for _, tokens in self.tokenise(texts)]
        return parts[0] if len(parts) == 1 else Verdicts.joined(self.labels, parts)

    def tokenise(self, texts: Sequence[str]) -> Iterator[tuple[slice, Tokens]]:
        """The texts' tokens, a part at a time."""
        packed = Texts.encode(texts)
        for rows in packed.parts(self._bytes_at_once):
            yield rows, self._tokeniser(packed[rows])

    def warm_up(self) -> None:
        """Compile or load the kernels of `judge`, so that none is in the middle of a stream."""
        texts = ["warming up, not #compiling mid-stream™"]
        self.judge(texts).as_objects()
        self.jury.hear(self._tokeniser(texts)).disputed()
        if cascade := self.jury.cascade:
            scores = list(cascade.scores(self._tokeniser(texts)).values())
            cascade.combiner.probabilities([scores[0], *scores])

    @cached_property
    def _solo(self) -> Solo:
        return Solo(self.labels, self._tokeniser, self.jury, self.doubt)

    def _judge(self, tokens: Tokens, explain: bool) -> Verdicts:
        hearing = self.jury.hear(tokens)
        known = known_shares(tokens.rows, tokens.kinds, tokens.bounds)
        uncertain = self.doubt.uncertain(known, hearing)
        explanations = list(self._explain(tokens, hearing)) if explain else []
        return Verdicts(
            self.labels, hearing.probabilities, uncertain, known, [hearing], explanations
        )

    def _explain(self, tokens: Tokens, hearing: Hearing) -> Iterator[dict[str, Any]]:
        for text, votes in enumerate(hearing.votes()):
            best = hearing.probabilities[text].argmax()
            yield {
                "members": {name: self.labels[vote] for name, vote in votes.items()},
                "evidence": evidence(self.jury.first, tokens, text, best),
            }


def _read_documents(items: list[Any]) -> Readings:
    reader = _document_reader(os.getpid())
    encoded = (it if isinstance(it, bytes) else it.encode(errors="surrogatepass") for it in items)
    readings = reader.skim(Messages(Packed.of(encoded)))
    if rows := np.flatnonzero(~readings.texts.present).tolist():
        readings.fill(rows, reader.read_texts([items[row] for row in rows]))
    for position, reading in readings.others.items():
        if isinstance(reading, Refusal):
            raise Refusal(reading.reason, f"document {position}: {reading.detail}")
    return readings


@cache
def _document_reader(_process: int) -> Reader:
    """Kept, so that PDFs that come one at a time do not each start a parser's process."""
    reader = open_reader("documents")
    atexit.register(reader.close)
    return reader


def load(model: str | Path) -> Model:
    """Open a model folder, or a starter model by its name."""
    return Model(*bundle.load(locate(model)))
