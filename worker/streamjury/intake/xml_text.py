"""The text of XML. Nothing outside the document is ever loaded."""

import html
import re
import threading
from functools import lru_cache
from typing import Any

from lxml import etree

from streamjury.intake.guards import too_deep
from streamjury.intake.html_text import html_text
from streamjury.intake.outline import mark, outline, value

# Feeds carry HTML as the text of an element.
_EMBEDDED_HTML = re.compile(r"</(?:p|a|div|span|b|i|em|strong|li|td|h\d|font)>|<(?:br ?/?>|img )")
_MANY_ATTRIBUTES = 100


class _Parsers(threading.local):
    """Making a parser costs as much as a small document does, and threads cannot share one."""

    def __init__(self) -> None:
        self.by_encoding = {
            encoding: etree.XMLParser(
                encoding=encoding,
                resolve_entities=False,
                load_dtd=False,
                no_network=True,
                huge_tree=True,
                remove_comments=True,
                remove_pis=True,
            )
            for encoding in (None, "utf-8")
        }


_parsers = _Parsers()


def parse_xml(source: bytes | str) -> Any:
    """Raises SyntaxError. Bytes are read as they declare; a str is decoded already."""
    if isinstance(source, str):
        return etree.fromstring(source.encode(errors="replace"), _parsers.by_encoding["utf-8"])
    return etree.fromstring(source, _parsers.by_encoding[None])


def xml_text(root: Any, depth: int) -> str:
    pieces: list[str] = []
    subset = root.getroottree().docinfo.internalDTD
    entities = {each.name: each.content or "" for each in subset.iterentities()} if subset else {}
    _write(root, pieces, entities, depth, depth)
    return outline(pieces)


def _write(
    element: Any, pieces: list[str], entities: dict[str, str], room: int, depth: int
) -> None:
    if not room:
        raise too_deep(depth)
    pieces.append(_local_mark(element.tag))
    run = [element.text or ""]
    for child in element:
        if child.tag is etree.Entity:
            # One that is declared in a DTD elsewhere is nearly always HTML's, such as &eacute;.
            run += html.unescape(entities.get(child.name, child.text)), child.tail or ""
        else:
            _write_text("".join(run), pieces)
            _write(child, pieces, entities, room - 1, depth)
            run = [child.tail or ""]
    _write_text("".join(run), pieces)
    if names := element.keys():
        # `values` searches all the attributes for each one.
        texts = element.values() if len(names) < _MANY_ATTRIBUTES else element.xpath("@*")
        for name, text in zip(names, texts, strict=True):
            pieces += _local_mark(name), value(text)


def _write_text(text: str, pieces: list[str]) -> None:
    if text and not text.isspace():
        pieces.append(
            value(html_text(text) if "<" in text and _EMBEDDED_HTML.search(text) else text)
        )


@lru_cache(maxsize=4096)
def _local_mark(name: str) -> str:
    return mark(name.rpartition("}")[2])
