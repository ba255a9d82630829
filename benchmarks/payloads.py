"""A text as a message of each platform and format."""

import html
import textwrap

import orjson

from intake import files


def as_it_is(id: int, text: str) -> bytes:
    return text.encode()


def simple_post(id: int, text: str) -> bytes:
    return orjson.dumps({"id": str(id), "text": text, "lang": "en"})


def x_post(id: int, text: str) -> bytes:
    """Shaped as a post of X's API v1.1, most of which is about its author and its links."""
    link = {"url": "https://example.org/a", "expanded_url": f"https://example.org/{id}"}
    entities = {kind: [link | {"indices": [0, 23]}] * 3 for kind in ("urls", "media", "mentions")}
    post = {"created_at": "Sat Jan 02 09:00:00 +0000 2027", "id": id, "id_str": str(id)}
    post |= {"text": text, "truncated": False, "user": _author(id, text), "entities": entities}
    return orjson.dumps(post | {f"in_reply_to_{n}": None for n in range(16)} | {"lang": "en"})


def bluesky_post(id: int, text: str) -> bytes:
    record = {"$type": "app.bsky.feed.post", "createdAt": "2027-01-02T09:00:00.000Z"}
    record |= {"langs": ["en"], "text": text}
    commit = {"rev": str(id), "operation": "create", "collection": record["$type"]}
    commit |= {"rkey": str(id), "record": record, "cid": f"{id:059}"}
    event = {"did": f"did:plc:{id // 7:024}", "time_us": id // 1000, "kind": "commit"}
    return orjson.dumps(event | {"commit": commit})


def mastodon_post(id: int, text: str) -> bytes:
    status = {"id": str(id), "created_at": "2027-01-02T09:00:00.000Z", "spoiler_text": ""}
    status |= {"language": "en", "content": f"<p>{html.escape(text)}</p>", "reblog": None}
    return orjson.dumps(status | {"account": _author(id, text)})


def page(id: int, text: str) -> bytes:
    menu = "".join(f'<li><a href="/{n}"><img src="/{n}.png"></a></li>' for n in range(20))
    body = "".join(f"<p>{line}</p>" for line in _lines(text))
    head = '<!doctype html><html><head><meta charset="utf-8"></head>'
    return f"{head}<body><ul>{menu}</ul>{body}</body></html>".encode()


def word_file(id: int, text: str) -> bytes:
    return files.docx("".join(f"<w:p><w:r><w:t>{it}</w:t></w:r></w:p>" for it in _lines(text)))


def pdf(id: int, text: str) -> bytes:
    lines = textwrap.wrap(text, 50)
    return files.pdf(*("\n".join(lines[at : at + 28]) for at in range(0, len(lines), 28)))


def _author(id: int, text: str) -> dict:
    user = {"id": id // 7, "id_str": str(id // 7), "name": "A reader", "description": text}
    user |= {f"profile_image_url_{n}": f"https://example.org/{id}/{n}.jpg" for n in range(14)}
    return user | {f"count_{n}": id % (n + 997) for n in range(16)}


def _lines(text: str) -> list[str]:
    return [html.escape(line) for line in textwrap.wrap(text, 200)]
