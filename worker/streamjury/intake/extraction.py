"""One document to its text. This runs in the caller's process or in a child."""

from codecs import BOM_UTF8
from contextlib import suppress
from typing import Any

import orjson

from streamjury.intake.archives import docx_text, gunzip
from streamjury.intake.formats import Format, binary_format, is_html, may_be_html, opens_like_xml
from streamjury.intake.guards import corrupt
from streamjury.intake.html_text import html_text
from streamjury.intake.json_text import json_text, parse_series
from streamjury.intake.json_values import opens_like_json, whole_characters
from streamjury.intake.mapping import describe, find, no_text
from streamjury.intake.options import Fields, IntakeOptions
from streamjury.intake.outline import unmarked
from streamjury.intake.plain_text import decode, plain_text, unknown_format
from streamjury.intake.readings import Content, Refusal
from streamjury.intake.sampling import sample
from streamjury.intake.xml_text import parse_xml, xml_text

_NO_MAPPING = Fields()


def extract(source: bytes | str, options: IntakeOptions) -> Content:
    """Raises Refusal. A str is a document that is decoded already."""
    if isinstance(source, str):
        return _from_text(source, options)
    format = binary_format(source)
    if format == "gzip":
        source = gunzip(source, options.limits.unpacked_bytes)
        format = binary_format(source)
    if format == "gzip":
        raise unknown_format("compressed twice")
    if format == "pdf":
        from streamjury.intake.pdf_text import pdf_text

        text, left_out = pdf_text(source, options)
        return _finish(Content(text), "pdf", options, left_out)
    if format == "docx":
        return _finish(Content(docx_text(source, options.limits.unpacked_bytes)), "docx", options)
    # JSON and XML fix their own encodings, so their parsers take the bytes as they are.
    bare = source.removeprefix(BOM_UTF8).lstrip()
    if bare.startswith((b"{", b"[")):
        with suppress(orjson.JSONDecodeError):
            return _from_json(orjson.loads(bare), bare, options)
    elif bare.startswith(b"<") and not is_html(bare[:4096].decode("latin-1")):
        with suppress(SyntaxError):
            return _from_xml(parse_xml(bare), options)
    return _from_text(decode(source) if source else "", options)


def _from_text(text: str, options: IntakeOptions) -> Content:
    text = text.lstrip("\ufeff").strip()
    if not text.startswith("<"):
        try:
            document = parse_series(text)
        except ValueError as error:
            if opens_like_json(text):
                raise corrupt("JSON", error) from None
        else:
            return _from_json(document, text, options)
    elif is_html(text):
        return _finish(Content(html_text(text)), "html", options)
    else:
        try:
            return _from_xml(parse_xml(text), options)
        except SyntaxError as error:
            if may_be_html(text):
                return _finish(Content(html_text(text)), "html", options)
            if opens_like_xml(text):
                raise _bad_xml(error) from None
    return _finish(Content(plain_text(text)), "text", options)


def _from_json(document: Any, raw: bytes | str, options: IntakeOptions) -> Content:
    fields, depth = options.fields, options.limits.depth
    if fields == _NO_MAPPING or not isinstance(document, dict):
        return _finish(Content(json_text(document, depth)), "json", options)
    part = document if fields.text == Fields.text else find(document, fields.text)
    if part is None:
        raise no_text(document, fields.text)
    return _finish(describe(json_text(part, depth), document, fields, raw), "json", options)


def _from_xml(root: Any, options: IntakeOptions) -> Content:
    return _finish(Content(xml_text(root, options.limits.depth)), "xml", options)


def _bad_xml(error: SyntaxError) -> Refusal:
    if "Excessive depth" in error.msg:
        return Refusal("too_deep", "The XML is nested too deeply to parse. Flatten it.")
    if "amplification" in error.msg:
        return Refusal("too_large", "The XML's entities expand many times over. Write them out.")
    return corrupt("XML", error.msg)


def _finish(
    content: Content, format: Format, options: IntakeOptions, left_out: bool = False
) -> Content:
    text = content.text if format in ("json", "xml") else unmarked(content.text)
    if not text or text.isspace():
        raise Refusal("empty", "The document holds no text. Check its producer.")
    content.text = whole_characters(sample(text, options.limits.characters))
    content.extras = (content.extras or {}) | {"format": format}
    if left_out or len(text) > options.limits.characters:
        content.extras["truncated"] = True
    return content
