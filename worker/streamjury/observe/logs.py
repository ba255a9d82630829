"""One line on standard error for each event, as text or JSON. No line holds a message's text."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from traceback import format_tb
from typing import Any

from streamjury.errors import StreamjuryError
from streamjury.observe.terminal import one_line

log = logging.getLogger(__name__)


class TextFormatter(logging.Formatter):
    """`worker` tells apart the processes that share a supervisor's standard error."""

    def __init__(self, worker: str | None = None) -> None:
        super().__init__()
        self._worker = worker

    def formatMessage(self, record: logging.LogRecord) -> str:
        who = f" [worker {self._worker}]" if self._worker else ""
        return f"{self.formatTime(record)} {record.levelname}{who} {one_line(record.message)}"

    def formatException(self, fault: Any) -> str:
        """Where and what, but not the exception's own words, which may quote a message."""
        if log.isEnabledFor(logging.DEBUG):
            return super().formatException(fault)
        kind, _, frames = fault
        return f"{''.join(format_tb(frames))}{kind.__name__} (the log level debug adds its text)"


class JsonFormatter(TextFormatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "message": record.getMessage(),
        }
        if self._worker:
            line["worker"] = self._worker
        # A line about one pipeline begins with its name.
        if record.name.startswith("streamjury.") and str(record.msg).startswith("%s: "):
            line["pipeline"] = record.getMessage().partition(": ")[0]
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line)


def start_logging(level: str = "warning", form: str = "text", worker: str | None = None) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(worker) if form == "json" else TextFormatter(worker))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("streamjury").setLevel(level.upper())
    # These repeat each fault many times a second, where the worker says it once. They never go
    # below WARNING, because aiokafka's debug lines hold whole messages.
    for library in ("aiokafka", "faust", "mode"):
        logging.getLogger(library).setLevel("WARNING" if level == "debug" else "CRITICAL")


@contextmanager
def faults_logged(form: str) -> Iterator[None]:
    """The fault that ends a worker is a line of its log too, so that a collector can read it."""
    try:
        yield
    except StreamjuryError as error:
        if form == "text":
            raise
        log.error("%s", error)
        raise SystemExit(1) from None
    except Exception:
        log.exception("Ending on an unforeseen fault")
        raise SystemExit(1) from None
