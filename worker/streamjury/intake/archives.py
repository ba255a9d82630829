"""The formats that are compressed: gzip, and DOCX, which is a zip of XML."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any

from streamjury.intake.guards import check_size, corrupt
from streamjury.intake.options import MIB
from streamjury.intake.plain_text import unknown_format
from streamjury.intake.readings import Refusal
from streamjury.intake.xml_text import parse_xml

_DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, NotImplementedError)
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_BREAKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}


def gunzip(data: bytes, limit: int) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as packed:
            return _unpack(packed, limit)
    except _DAMAGE as error:
        raise corrupt("gzip file", error) from None


def docx_text(data: bytes, limit: int) -> str:
    """The body with its tables and text boxes, then the notes. Deleted text is left out."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if any(part.flag_bits & 1 for part in archive.infolist()):
                raise Refusal("encrypted", "The zip file needs a password. Send it without one.")
            names = archive.namelist()
            # Word on the web names the body document2.xml.
            bodies = [name for name in names if re.fullmatch(r"word/document\d*\.xml", name)]
            if not bodies:
                raise unknown_format("a zip archive but not DOCX")
            parts = [archive.getinfo(name) for name in (bodies[0], *_NOTES) if name in names]
            check_size(sum(part.file_size for part in parts), limit, "unpacked_bytes")
            roots = (parse_xml(_unpack(archive.open(part), limit)) for part in parts)
            return "".join(piece for root in roots for piece in _pieces(root)).strip()
    except (*_DAMAGE, SyntaxError, ValueError) as error:
        raise corrupt("DOCX or zip file", error) from None


def _unpack(packed: IO[bytes] | gzip.GzipFile, limit: int) -> bytes:
    unpacked = io.BytesIO()
    while chunk := packed.read(MIB):
        unpacked.write(chunk)
        check_size(unpacked.tell(), limit, "unpacked_bytes")
    return unpacked.getvalue()


def _pieces(root: Any) -> Iterator[str]:
    # Each holds a second copy of some text: for older versions of Word, or from before a move.
    for copy in list(root.iter("{*}Fallback", "{*}moveFrom")):
        copy.clear()
    for element in root.iter("{*}t", *(f"{{*}}{name}" for name in _BREAKS)):
        yield _BREAKS.get(element.tag.rpartition("}")[2]) or element.text or ""
