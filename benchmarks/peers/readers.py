"""How the peers read each form of message. Each imports only what it needs."""

import html
import io
import re
import zipfile

import orjson

_TAG = re.compile(r"<[^>]*>")


def parser(form):
    """From a post's bytes to a dictionary with its `id` and `text`."""

    def bluesky(value):
        event = orjson.loads(value)
        commit = event["commit"]
        uri = f"at://{event['did']}/{commit['collection']}/{commit['rkey']}"
        return {"id": uri, "text": commit["record"]["text"]}

    def mastodon(value):
        status = orjson.loads(value)
        return {"id": status["id"], "text": html.unescape(_TAG.sub(" ", status["content"]))}

    return {"tweets": orjson.loads, "bluesky": bluesky, "mastodon": mastodon}[form]


def extractor(form):
    """From a document's bytes to its text."""
    from lxml import etree

    def strings(node):
        if isinstance(node, dict):
            node = list(node.values())
        if isinstance(node, list):
            return " ".join(map(strings, node))
        return node if isinstance(node, str) else ""

    def xml(value):
        return " ".join(etree.fromstring(value).itertext())

    if form == "pdf":
        from pypdfium2 import PdfDocument

        return lambda value: " ".join(
            page.get_textpage().get_text_range() for page in PdfDocument(value)
        )
    return {
        "text": bytes.decode,
        "json": lambda value: strings(orjson.loads(value)),
        "xml": xml,
        "html": lambda value: " ".join(etree.HTML(value).itertext()),
        "docx": lambda value: xml(zipfile.ZipFile(io.BytesIO(value)).read("word/document.xml")),
    }[form]
