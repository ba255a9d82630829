"""Reads documents: opens envelopes, and decides which process extracts each."""

from collections.abc import Sequence
from typing import TypeAlias

from streamjury.intake.columns import Messages, Readings
from streamjury.intake.envelopes import open_envelope
from streamjury.intake.extraction import extract
from streamjury.intake.formats import binary_format
from streamjury.intake.guards import attempt, check_not_framed, check_size
from streamjury.intake.json_values import whole_characters
from streamjury.intake.mapping import describe
from streamjury.intake.options import IntakeOptions
from streamjury.intake.pool import Job, Pool
from streamjury.intake.readings import Content, Message, Notice, Reading, Refusal
from streamjury.intake.references import References
from streamjury.intake.skimming.documents import DocumentSkimmer

# orjson holds the GIL while it parses, and tweets share this process.
_IN_PROCESS_BYTES = 512 * 1024


_Started: TypeAlias = tuple[Reading | Job, Content | None]  # with what its envelope says of it


class DocumentReader:
    def __init__(self, options: IntakeOptions) -> None:
        self._options = options
        self._references = References(options.roots, options.limits.document_bytes)
        self._pool = Pool(options)
        self._skimmer = DocumentSkimmer(options)

    def read(self, messages: Sequence[Message]) -> list[Reading]:
        return self._finish([attempt(self._start_message, message) for message in messages])

    def skim(self, messages: Messages) -> Readings:
        return self._skimmer(messages)

    def read_texts(self, texts: Sequence[str]) -> list[Reading]:
        return self._finish([attempt(self._start, text) for text in texts])

    def close(self) -> None:
        self._pool.close()

    def _start_message(self, message: Message) -> _Started:
        value = message.value
        if value is None:
            return Notice("tombstone"), None
        check_size(len(value), self._options.limits.document_bytes, "document_bytes")
        check_not_framed(value)
        envelope = open_envelope(value, message.headers)
        if envelope is None:
            return self._start(value)
        about = describe("", envelope.fields, self._options.fields, value)
        if envelope.reference is None:
            return self._start(envelope.content, about)
        return self._start(self._references.fetch(whole_characters(envelope.reference)), about)

    def _start(self, source: bytes | str, envelope: Content | None = None) -> _Started:
        check_size(len(source), self._options.limits.document_bytes, "document_bytes")
        if len(source) > _IN_PROCESS_BYTES or (isinstance(source, bytes) and binary_format(source)):
            return self._pool.submit(source), envelope
        return extract(source, self._options), envelope

    def _finish(self, batch: list[_Started | Refusal]) -> list[Reading]:
        readings: list[Reading] = []
        for started in batch:
            pending, envelope = (started, None) if isinstance(started, Refusal) else started
            reading = self._pool.result(pending) if isinstance(pending, Job) else pending
            if envelope is not None and isinstance(reading, Content):
                reading.id, reading.lang = envelope.id or reading.id, envelope.lang or reading.lang
                reading.extras = (envelope.extras or {}) | (reading.extras or {})
            readings.append(reading)
        return readings
