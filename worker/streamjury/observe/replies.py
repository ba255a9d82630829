"""JSON replies, and the error that turns a request away."""

from collections.abc import Mapping

import orjson
from aiohttp import web

from streamjury.errors import StreamjuryError
from streamjury.intake.json_values import whole_characters


class Rejection(StreamjuryError):
    """A request that is not served. `reason` is a short fixed code."""

    def __init__(
        self, status: int, reason: str, detail: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(detail)
        self._status, self._reason, self._headers = status, reason, headers

    def reply(self) -> web.Response:
        body = orjson.dumps({"reason": self._reason, "detail": whole_characters(str(self))})
        return json_reply(body, self._status, self._headers)


def try_again(status: int, reason: str, problem: str) -> Rejection:
    return Rejection(status, reason, f"{problem} Try again in a second.", {"Retry-After": "1"})


def json_reply(
    body: bytes, status: int = 200, headers: Mapping[str, str] | None = None
) -> web.Response:
    return web.Response(body=body, status=status, headers=headers, content_type="application/json")
