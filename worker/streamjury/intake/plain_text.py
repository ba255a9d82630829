"""Text in whatever encoding it came."""

import re

import chardet

from streamjury.intake.readings import Refusal

_CONTROLS = bytes([*range(1, 9), *range(14, 32)])
# chardet would take a short text with one stray control character for binary.
_CONTROLS_TO_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
_CONTROL = re.compile(f"[\0{re.escape(_CONTROLS.decode())}]")
# These hide in ASCII, so they would be "found" in prose that holds "~{" or "+A".
_ASCII_LOOKALIKES = ("hz", "utf-7")


def decode(data: bytes) -> str:
    encoding = chardet.detect(
        data.translate(_CONTROLS_TO_SPACES),
        max_bytes=len(data) + 1,
        prefer_superset=True,
        exclude_encodings=_ASCII_LOOKALIKES,
    )["encoding"]
    if encoding is None:
        raise unknown_format("binary data")
    return data.decode(encoding, errors="replace")


def plain_text(text: str) -> str:
    # Text repeats a few control characters, for colour or overstrike. Binary data has them all.
    head = text[:4096]
    controls = _CONTROL.findall(head)
    if len(controls) > len(head) // 16 and len(set(controls)) > 4:
        raise unknown_format("binary data")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def unknown_format(found: str) -> Refusal:
    return Refusal(
        "unknown_format",
        f"The file is {found}. Convert it to PDF, JSON, XML, HTML, DOCX or text.",
    )
