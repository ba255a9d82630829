"""Who gets the page and /classify, and how much of it."""

import asyncio
import logging
from base64 import b64encode
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import pytest
from aiohttp import web

from streamjury.observe.classify import allowance
from streamjury.observe.server import serve_http
from web.client import call

TOKEN = "a-long-enough-tökén"
BEARER = {"Authorization": f"Bearer {TOKEN}".encode()}
GUARDED = [("/", None), ("/page.js", None), ("/status", None), ("/classify", b"{}")]
GUARDED += [("/classify/tweets", b"hello")]
OPEN = [("/metrics", None), ("/healthz", None), ("/readyz", None)]


class Counting:
    """Answers with the size of the body, and holds on to one that begins with `hold`."""

    def __init__(self, rate=1000):
        self._allowance = allowance.Allowance(rate)
        self.holding, self.release = asyncio.Event(), asyncio.Event()

    async def metrics(self):
        return []

    async def states(self, check):
        return {"tweets": "ok"}

    async def classify(self, request):
        async with self._allowance.body(request, 1000) as body:
            with self._allowance.texts(1):
                if body.startswith(b"hold"):
                    self.holding.set()
                    await self.release.wait()
            return web.json_response(len(body))


@asynccontextmanager
async def serving(subject, host="127.0.0.1", token=""):
    async with serve_http(host, 0, token, subject) as listening:
        yield lambda *request: asyncio.to_thread(call, listening.address, *request)


def replies(requests, headers=None, **server):
    async def ask():
        async with serving(Counting(), **server) as send:
            return [await send(path, body, headers) for path, body in requests]

    return asyncio.run(ask())


def statuses(requests, headers=None, **server):
    return {reply.status for reply in replies(requests, headers, **server)}


@pytest.mark.parametrize("host", ["localhost:9464", "127.0.0.1", "[::1]:8000", "LOCALHOST"])
def test_on_loopback_no_token_is_needed(host):
    assert statuses(GUARDED + OPEN, {"Host": host}) == {200}


def test_a_port_that_is_open_to_a_network_trusts_not_even_a_client_that_looks_local():
    for reply in replies(GUARDED, host="0.0.0.0"):
        assert reply.status == 403
        assert "STREAMJURY_TOKEN" in reply.json["detail"]
    assert statuses(OPEN, host="0.0.0.0") == {200}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example:9464"},
        {"Host": "localhost.rebound.example"},
        {"Host": "127.0.0.1.rebound.example"},
        {"X-Forwarded-For": "127.0.0.1"},
        {"Forwarded": "for=192.0.2.1"},
    ],
)
def test_another_host_name_or_a_proxy_needs_the_token(headers):
    assert statuses(GUARDED, headers) == {403}
    assert statuses(OPEN, headers) == {200}
    assert statuses(GUARDED, headers | BEARER, token=TOKEN) == {200}


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0"])
def test_a_token_is_required_of_everyone(host):
    def basic(password):
        return b"Basic " + b64encode(f"anyone:{password}".encode())

    for wrong in (b"", b"Bearer", b"Bearer a-long", b"Bearer \xff", b"Basic !", basic("no")):
        assert statuses(GUARDED, {"Authorization": wrong}, host=host, token=TOKEN) == {401}
    for right in (BEARER, {"Authorization": basic(TOKEN)}):
        assert statuses(GUARDED, right, host=host, token=TOKEN) == {200}
    assert statuses(OPEN, host=host, token=TOKEN) == {200}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost:1"}, 200),
        ({"Origin": "http://localhost:2"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "https://behind.a.proxy.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
@pytest.mark.parametrize("token", ["", TOKEN])
def test_another_site_may_link_to_the_page_but_not_post(headers, status, token):
    headers = headers | BEARER | {"Host": "localhost:1"}
    assert statuses([("/classify", b"{}")], headers, token=token) == {status}
    assert statuses([("/", None)], headers, token=token) == {200}


def test_a_malformed_request_does_not_put_the_token_in_the_log(caplog):
    async def ask():
        async with serve_http("127.0.0.1", 0, TOKEN, Counting()) as listening:
            port = urlsplit(listening.address).port
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(f"GET / HTTP/1.1\r\nAuthorization: Bearer {TOKEN}\0\r\n\r\n".encode())
            assert b" 400 " in await reader.read()
            writer.close()

    with caplog.at_level(logging.DEBUG):
        asyncio.run(ask())
    assert "a-long-enough" not in caplog.text


def test_past_the_rate_requests_are_refused_until_there_is_credit_again(monkeypatch):
    now = 0
    monkeypatch.setattr(allowance, "monotonic", lambda: now)

    async def ask():
        nonlocal now
        async with serving(Counting(rate=3)) as send:
            for now in (0, 100):  # noqa: B007
                sent = [await send("/classify", b"{}") for _ in range(4)]
                assert [reply.status for reply in sent] == [200, 200, 200, 429]
                assert sent[-1].headers["Retry-After"] == "1"

    asyncio.run(ask())


@pytest.mark.parametrize(
    ("limit", "value"), [("REQUESTS_IN_HAND", 1), ("TEXTS_IN_HAND", 1), ("BYTES_IN_HAND", 5)]
)
def test_no_more_is_taken_on_until_what_is_in_hand_is_answered(monkeypatch, limit, value):
    monkeypatch.setattr(allowance, limit, value)

    async def ask():
        subject = Counting()
        async with serving(subject) as send:
            held = asyncio.create_task(send("/classify", b"hold"))
            await subject.holding.wait()
            assert (await send("/classify", b"{}")).json["reason"] == "busy"
            subject.release.set()
            assert (await held).status == 200
            assert (await send("/classify", b"larger than all that may be in hand")).status == 200

    asyncio.run(ask())
