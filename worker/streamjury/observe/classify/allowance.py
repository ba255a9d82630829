"""How much /classify takes on. It refuses the rest at once, so that nothing queues without end."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from time import monotonic

from aiohttp import web
from aiohttp.http import HttpProcessingError

from streamjury.intake.options import MIB
from streamjury.observe.replies import Rejection, try_again

REQUESTS_IN_HAND = 1024
BYTES_IN_HAND = 128 * MIB
TEXTS_IN_HAND = 1_000_000
UPLOAD_SECONDS = 120


class Allowance:
    def __init__(self, requests_per_second: int) -> None:
        self._rate = requests_per_second
        self._credit, self._credited = float(requests_per_second), monotonic()
        self._requests = self._bytes = self._texts = 0

    @asynccontextmanager
    async def body(self, request: web.Request, limit: int) -> AsyncIterator[bytearray]:
        """The request's body, which counts as in hand while the context lasts."""
        self._admit()
        body = bytearray()
        self._requests += 1
        try:
            await self._read(request, limit, body)
            yield body
        finally:
            self._requests -= 1
            self._bytes -= len(body)

    @contextmanager
    def texts(self, count: int) -> Iterator[None]:
        """Bytes alone are no bound on memory, as a short text's verdict is many times its size."""
        if self._texts + count > TEXTS_IN_HAND:
            raise try_again(429, "busy", f"Nearly {TEXTS_IN_HAND:,} texts are in hand already.")
        self._texts += count
        try:
            yield
        finally:
            self._texts -= count

    def _admit(self) -> None:
        """Credit comes at the rate, and a second's worth may be saved up."""
        now = monotonic()
        self._credit = min(self._credit + (now - self._credited) * self._rate, self._rate)
        self._credited = now
        if self._credit < 1:
            problem = f"The rate is over the setting requests_per_second ({self._rate:,})."
            raise try_again(429, "too_many_requests", f"{problem} Send texts in batches.")
        if self._requests >= REQUESTS_IN_HAND:
            raise try_again(429, "busy", f"{REQUESTS_IN_HAND:,} requests are in hand already.")
        self._credit -= 1

    async def _read(self, request: web.Request, limit: int, body: bytearray) -> None:
        _check_size(request.content_length or 0, limit)
        try:
            async with asyncio.timeout(UPLOAD_SECONDS):
                # The stated length is no bound: a body may be compressed, or state none.
                while chunk := await request.content.read(MIB):
                    body += chunk
                    self._bytes += len(chunk)
                    _check_size(len(body), limit)
                    if self._bytes > max(BYTES_IN_HAND, len(body)):
                        problem = f"Requests of {BYTES_IN_HAND // MIB} MiB are in hand already."
                        raise try_again(429, "busy", problem)
        except TimeoutError:
            raise Rejection(408, "timeout", f"Send the body within {UPLOAD_SECONDS} s.") from None
        except (HttpProcessingError, web.RequestPayloadError):
            detail = "The body is cut short, or does not match its Content-Encoding."
            raise Rejection(400, "bad_request", detail) from None


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Rejection(413, "too_large", f"The body is over {limit:,} bytes. Split it.")
