"""A plain HTTP client, which sends the headers that it is given and no others."""

import json
from contextlib import closing
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlsplit


class Reply(NamedTuple):
    status: int
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def address_of(worker):
    return worker.wait_for_log(r"Metrics are at (\S+)/metrics")[1]


def call(address, path, body=None, headers=None):
    """A POST if there is a body. A dict or a list goes as JSON."""
    if isinstance(body, dict | list):
        body = json.dumps(body).encode()
    with closing(HTTPConnection("127.0.0.1", urlsplit(address).port, timeout=120)) as connection:
        connection.request("GET" if body is None else "POST", path, body, headers or {})
        reply = connection.getresponse()
        return Reply(reply.status, dict(reply.headers), reply.read())
