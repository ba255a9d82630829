"""Labels one pipeline's HTTP requests. It shares only the models with the stream."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import orjson

from streamjury.intake import IntakeOptions, open_reader
from streamjury.intake.envelopes import VERSION_FIELD
from streamjury.intake.json_values import whole_characters
from streamjury.intake.readings import Kind
from streamjury.observe.classify.batcher import Batcher
from streamjury.observe.classify.question import message_bytes
from streamjury.outcomes import Outcome
from streamjury.router import Router

_AT_ONCE: dict[Kind, int] = {"tweets": 2000, "documents": 200}


class Desk:
    def __init__(
        self, kind: Kind, intake: IntakeOptions, explain: bool, router: Callable[[], Router]
    ) -> None:
        self.explains, self.message_bytes = explain, message_bytes(kind, intake.limits)
        self._kind, self._fields = kind, intake.fields
        # With no roots, no envelope can refer to the operator's files.
        reader = open_reader(kind, replace(intake, roots=()))
        self._batcher = Batcher(reader, router, _AT_ONCE[kind])

    async def label_message(self, value: bytes, explain: bool) -> Outcome:
        [outcome] = await self._batcher.label([value], range(1), explain)
        return outcome

    async def label_texts(
        self, texts: Sequence[str], id: str | None, lang: str | None, explain: bool
    ) -> list[Outcome]:
        """A part at a time, so that other requests get their turn."""
        opening, size = self._opening(id, lang), self._batcher.at_once(explain)
        outcomes: list[Outcome] = []
        for start in range(0, len(texts), size):
            part = texts[start : start + size]
            values = (b"%b%b}" % (opening, _quoted(text)) for text in part)
            outcomes += await self._batcher.label(values, range(start, start + len(part)), explain)
        return outcomes

    async def close(self) -> None:
        await self._batcher.close()

    def _opening(self, id: str | None, lang: str | None) -> bytes:
        """A message up to its text. In a field, no text can be taken for a payload."""
        fields: dict[str, Any] = {self._fields.id: id, self._fields.lang: lang}
        fields = {path: value for path, value in fields.items() if value}
        last = (
            {self._fields.text: 0} if self._kind == "tweets" else {VERSION_FIELD: 1, "content": 0}
        )
        return orjson.dumps(fields | last).removesuffix(b"0}")


def _quoted(text: str) -> bytes:
    try:
        return orjson.dumps(text)
    except orjson.JSONEncodeError:
        return orjson.dumps(whole_characters(text))
