"""Which of the documents that `xml_outline` took are well-formed."""

from typing import Any

from lxml import etree

from streamjury.intake.xml_text import parse_xml
from streamjury.packed import Packed

_GROUP_BYTES = 24_000


class _NoTree:
    def close(self) -> None:
        """As the target has no other method, lxml only checks the syntax."""


def malformed(documents: Packed) -> list[int]:
    """They are tried in groups first, as starting a parse costs more than a small document does."""
    target: Any = _NoTree()
    parser = etree.XMLParser(target=target, resolve_entities=False, huge_tree=True)
    return [
        row
        for group in documents.parts(_GROUP_BYTES)
        if not _are_well_formed(documents[group], parser)
        for row in range(group.start, group.stop)
        if not _is_well_formed(documents[row])
    ]


def _are_well_formed(documents: Packed, parser: Any) -> bool:
    """Each is one balanced element, so they are well-formed if they are so side by side."""
    # Inside an element, a declaration can stand only as an instruction of another name.
    inside = b"".join(documents).replace(b"<?xml", b"<?was")
    try:
        etree.fromstring(b"<all>%b</all>" % inside, parser)
    except SyntaxError:
        return False
    return not parser.error_log.filter_from_errors()


def _is_well_formed(document: bytes) -> bool:
    try:
        parse_xml(document)
    except SyntaxError:
        return False
    return True
