"""Tells a document's format from how it starts."""

import re
from typing import Literal, TypeAlias

from streamjury.intake.plain_text import unknown_format
from streamjury.intake.readings import Refusal

Format: TypeAlias = Literal["pdf", "json", "xml", "text", "html", "docx"]

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# Named, so that the dead letter says what came. Some would otherwise pass for text.
_UNREAD = {
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF87a": "a GIF image",
    b"GIF89a": "a GIF image",
    b"II*\0": "a TIFF image",
    b"MM\0*": "a TIFF image",
    b"{\\rtf": "RTF",
    b"%!PS": "PostScript",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard",
    _OLD_OFFICE: "in an Office format from before 2007",
}
_UNREAD_STARTS = tuple(_UNREAD)

# Atomic groups, since before Python 3.11.5 a possessive repeat of a group can match wrongly.
_PROLOGUE = r"(?> (?: <\?.*?\?>\s* | <!--.*?-->\s* )* )"
_FLAGS = re.VERBOSE | re.DOTALL | re.IGNORECASE
_PAGE = re.compile(_PROLOGUE + r"< (?: !doctype\s+html | html ) [\s>]", _FLAGS)
_FRAGMENT = re.compile(
    r"""(?> (?: <!--.*?-->\s* )* ) < (?: head|body|meta|link|script|style|div|span|p|h[1-6]|ul|ol
        |br|img|a|b|i|em|strong|font|center|pre|blockquote|table|title|section|main|header|nav )
        [\s/>]""",
    _FLAGS,
)
ONLY_HTML_ROOTS = ("div", "span", "p", "ul", "ol", "h1", "h2", "h3", "h4", "h5", "h6")
_ONLY_HTML = re.compile(rf"< (?: {'|'.join(ONLY_HTML_ROOTS)} ) [\s>]", _FLAGS)
# Prose opens with "<ACME> 4TH QTR" or "<jo@example.org> wrote", and closes no tag.
_XML = re.compile(
    r"""<\?xml | <!doctype | """
    + _PROLOGUE
    + r"""<[\w:.-]++ (?: \s+[\w:.-]++\s*=\s*["'] | \s*> (?> \s*<[\w:.-]++ [^<>]*+ > | ) [^<]*+ </
        | \s*> (?: \s*<[\w:.-]++ [^<>]*+ > ){2} )""",
    _FLAGS,
)


def binary_format(data: bytes) -> Literal["pdf", "docx", "gzip"] | None:
    """None for what may be text. A binary format that intake does not read is refused."""
    if data.startswith(b"\x1f\x8b"):
        return "gzip"
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "docx"
    if data.startswith(_UNREAD_STARTS):
        if data.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in data:
            raise Refusal("encrypted", "The Office file needs a password. Send it without one.")
        raise unknown_format(next(_UNREAD[start] for start in _UNREAD if data.startswith(start)))
    # Readers allow a kilobyte of junk before the header, but prose may mention the header too.
    start = data.find(b"%PDF-", 0, 1024)
    is_pdf = start == 0 or (start > 0 and data[-1024:].rstrip(b"\0\r\n ").endswith(b"%%EOF"))
    return "pdf" if is_pdf else None


def is_html(text: str) -> bool:
    """Whether it is HTML even if it is well-formed XML too."""
    return bool(_PAGE.match(text) or (_ONLY_HTML.match(text) and "</" in text))


def may_be_html(text: str) -> bool:
    """Whether it is a piece of HTML, given that it is not well-formed XML."""
    return _FRAGMENT.match(text) is not None and ("</" in text or "<br" in text)


def opens_like_xml(text: str) -> bool:
    return _XML.match(text) is not None
