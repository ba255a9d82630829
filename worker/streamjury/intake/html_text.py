"""The text that a reader of an HTML page sees."""

import threading
from typing import Any

from lxml import etree

_UNSEEN = ("script", "style", "template", "noscript", "svg")
# Any other element ends a word, so that neighbouring cells and paragraphs do not run together.
_INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "big", "cite", "code", "del", "em", "font", "i", "ins", "kbd"}
    | {"mark", "q", "s", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "wbr"}
)


def html_text(html: str) -> str:
    return etree.fromstring(html.encode(errors="replace") or b" ", _own.parser)  # type: ignore[return-value]


class _Collector:
    """Takes the parser's events. Building no tree, it loses nothing to thousands of open tags."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._unseen = 0

    def start(self, tag: str, attributes: object) -> None:
        self._unseen += tag in _UNSEEN
        self._part(tag)

    def end(self, tag: str) -> None:
        self._unseen -= tag in _UNSEEN
        self._part(tag)

    def data(self, text: str) -> None:
        if not self._unseen:
            self._pieces.append(text)

    def close(self) -> str:
        """lxml calls this after a failure too, so the next page always starts afresh."""
        pieces, self._pieces, self._unseen = self._pieces, [], 0
        lines = (" ".join(line.split()) for line in "".join(pieces).split("\0"))
        return "\n".join(filter(None, lines))

    def _part(self, tag: str) -> None:
        if tag not in _INLINE:
            self._pieces.append("\0")


class _Own(threading.local):
    """Making a parser costs more than most pages do, and threads cannot share one."""

    def __init__(self) -> None:
        collector: Any = _Collector()
        self.parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=collector)


_own = _Own()
