"""Requests to one worker's own port. Each gives None if the worker does not answer."""

import asyncio
from contextlib import suppress
from io import BytesIO
from time import monotonic

from aiohttp import ClientError, ClientSession, web

from streamjury.observe.replies import json_reply
from streamjury.stream.supervisor.child import Child

PATIENCE_SECONDS = 2.0


class Link:
    def __init__(self, child: Child, session: ClientSession) -> None:
        self._child, self._session = child, session
        self._headers = {"Authorization": f"Bearer {child.token}", "Accept-Encoding": "identity"}
        self._silent_since: float | None = None
        self._in_hand = 0

    @property
    def silent_seconds(self) -> float:
        return monotonic() - self._silent_since if self._silent_since else 0

    def busyness(self) -> tuple[float, int]:
        return self.silent_seconds, self._in_hand

    async def get(self, path: str) -> str | None:
        if address := self._child.address:
            with suppress(ClientError, TimeoutError):
                async with (
                    asyncio.timeout(PATIENCE_SECONDS),
                    self._session.get(address + path, headers=self._headers) as reply,
                ):
                    text, self._silent_since = await reply.text(), None
                    return text
        self._silent_since = self._silent_since or monotonic()
        return None

    async def post(self, path: str, body: bytearray) -> web.Response | None:
        if not (address := self._child.address):
            return None
        self._in_hand += 1
        try:
            sending = self._session.post(address + path, data=BytesIO(body), headers=self._headers)
            async with sending as reply:
                passed = {name: it for name, it in reply.headers.items() if name == "Retry-After"}
                return json_reply(await reply.read(), reply.status, passed)
        except ClientError:
            return None
        finally:
            self._in_hand -= 1
