"""One line on standard error for each event, as text or JSON. No line holds a message's text."""

import json
import logging
from datetime import UTC, datetime


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": super().format(record),
        }
        return json.dumps(line)


def start_logging(level: str = "warning", form: str = "text") -> None:
    handler = logging.StreamHandler()
    text = logging.Formatter("%(asctime)s %(levelname)s %(message)s")
    handler.setFormatter(JsonFormatter() if form == "json" else text)
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("streamjury").setLevel(level.upper())
    # These repeat each fault many times a second, where the worker says it once. They never go
    # below WARNING, because aiokafka's debug lines hold whole messages.
    for library in ("aiokafka", "faust", "mode"):
        logging.getLogger(library).setLevel("WARNING" if level == "debug" else "CRITICAL")
