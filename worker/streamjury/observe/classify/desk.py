"""Labels one pipeline's HTTP requests. It shares only the models with the stream."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import orjson

from streamjury.intake import IntakeOptions, open_reader
from streamjury.intake.columns import Messages, Numbered
from streamjury.intake.envelopes import VERSION_FIELD
from streamjury.intake.json_values import whole_characters
from streamjury.intake.readings import Kind
from streamjury.labelling import Outcome, label
from streamjury.observe.classify.question import message_bytes
from streamjury.packed import Packed
from streamjury.router import Router


class _Job(NamedTuple):
    values: Iterable[bytes]  # lazy, so that the work of making them is off the event loop too
    places: range
    explain: bool
    outcomes: asyncio.Future[list[Outcome]]


class Desk:
    """Requests that wait together are labelled together, and a long one lets others in between."""

    def __init__(
        self, kind: Kind, intake: IntakeOptions, explain: bool, router: Callable[[], Router]
    ) -> None:
        self.explains = explain
        self.message_bytes = message_bytes(kind, intake.limits)
        self._kind, self._fields, self._router = kind, intake.fields, router
        # With no roots, no envelope can refer to the operator's files.
        self._reader = open_reader(kind, replace(intake, roots=()))
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="classify")
        self._waiting: deque[_Job] = deque()
        self._serving: asyncio.Task[None] | None = None

    async def label_texts(
        self, texts: Sequence[str], id: str | None, lang: str | None, explain: bool
    ) -> list[Outcome]:
        """Each goes in a message's text field, so that none is taken for a payload."""
        about: dict[str, Any] = {self._fields.id: id, self._fields.lang: lang}
        field = self._fields.text
        if self._kind == "documents":
            about[VERSION_FIELD], field = 1, "content"
        opening = orjson.dumps({key: it for key, it in about.items() if it} | {field: 0})[:-2]
        outcomes: list[Outcome] = []
        while places := range(len(texts))[len(outcomes) :][: self._at_once(explain)]:
            part = texts[places.start : places.stop]
            values = (b"%b%b}" % (opening, _quoted(text)) for text in part)
            outcomes += await self.label(values, places, explain)
        return outcomes

    async def label(self, values: Iterable[bytes], places: range, explain: bool) -> list[Outcome]:
        job = _Job(values, places, explain, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        if self._serving is None or self._serving.done():
            self._serving = asyncio.create_task(self._serve())
        return await job.outcomes

    async def close(self) -> None:
        self._thread.shutdown(wait=False)
        await asyncio.to_thread(self._reader.close)

    def _at_once(self, explain: bool) -> int:
        return 16 if explain else 2000 if self._kind == "tweets" else 200

    async def _serve(self) -> None:
        while self._waiting:
            jobs = self._take()
            turn = asyncio.get_running_loop().run_in_executor(self._thread, self._label, jobs)
            try:
                shares = await turn
            except Exception as error:
                for job in jobs:
                    if not job.outcomes.cancelled():
                        job.outcomes.set_exception(error)
            else:
                for job, share in zip(jobs, shares, strict=True):
                    if not job.outcomes.cancelled():
                        job.outcomes.set_result(share)

    def _take(self) -> list[_Job]:
        waiting, jobs = self._waiting, []
        explain = waiting[0].explain
        room = self._at_once(explain)
        while waiting and waiting[0].explain == explain and len(waiting[0].places) <= room:
            if not (job := waiting.popleft()).outcomes.cancelled():
                jobs.append(job)
                room -= len(job.places)
        return jobs

    def _label(self, jobs: list[_Job]) -> list[list[Outcome]]:
        messages = Messages(Packed.of(chain.from_iterable(job.values for job in jobs)))
        places = np.fromiter(chain.from_iterable(job.places for job in jobs), np.int64)
        sources = Numbered([{}], np.zeros_like(places), "index", places)
        explain = any(job.explain for job in jobs)
        labelled = label(self._reader, self._router(), messages, sources, explain=explain)
        outcomes = iter(labelled.outcomes)
        return [list(islice(outcomes, len(job.places))) for job in jobs]


def _quoted(text: str) -> bytes:
    try:
        return orjson.dumps(text)
    except orjson.JSONEncodeError:
        return orjson.dumps(whole_characters(text))
