"""Which of the documents that `xml_outline` took are well-formed."""

from lxml import etree

from streamjury.packed import Packed


class _NoTree:
    def close(self) -> None:
        """As the target has no other method, lxml only checks the syntax."""


def malformed(documents: Packed) -> list[int]:
    """Each is one balanced element, so they are well-formed if they are so side by side.

    One parse of them all costs a quarter of a parse for each.
    """
    if not documents or _are_well_formed(documents):
        return []
    if len(documents) == 1:
        return [0]
    half = len(documents) // 2
    return malformed(documents[:half]) + [half + row for row in malformed(documents[half:])]


def _are_well_formed(documents: Packed) -> bool:
    # Inside an element, a declaration can stand only as an instruction of another name.
    inside = documents.compacted().buffer.tobytes().replace(b"<?xml", b"<?was")
    parser = etree.XMLParser(target=_NoTree(), resolve_entities=False, huge_tree=True)  # type: ignore[arg-type]
    try:
        etree.fromstring(b"<all>%b</all>" % inside, parser)
    except SyntaxError:
        return False
    return not parser.error_log.filter_from_errors()
