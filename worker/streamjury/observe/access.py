"""Who may see the page and call /classify.

The client's address decides nothing, because a sidecar or a proxy makes every client look local.
"""

import re
from contextlib import suppress
from hashlib import sha256
from hmac import compare_digest
from ipaddress import ip_address

from aiohttp import BasicAuth, web
from aiohttp.typedefs import Handler

from streamjury.observe.replies import Rejection

_LOCAL_HOST = re.compile(r"(localhost\.?|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", re.IGNORECASE)
_PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")
_CHALLENGE = {"WWW-Authenticate": 'Basic realm="streamjury", charset="UTF-8"'}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Access:
    def __init__(self, token: str) -> None:
        self._token = _digest(token) if token else None
        self._on_loopback = False

    def listening(self, addresses: list[str]) -> None:
        self._on_loopback = all(ip_address(address).is_loopback for address in addresses)

    @property
    def closed(self) -> bool:
        return not (self._token or self._on_loopback)

    def guard(self, handler: Handler) -> Handler:
        async def guarded(request: web.Request) -> web.StreamResponse:
            try:
                self._check(request)
                reply = await handler(request)
            except Rejection as rejection:
                reply = rejection.reply()
            reply.headers.update(_HEADERS)
            return reply

        return guarded

    def _check(self, request: web.Request) -> None:
        headers = request.headers
        if self._token:
            if not compare_digest(_digest(_offered(headers.get("Authorization", ""))), self._token):
                detail = "Send the worker's token, as `Authorization: Bearer TOKEN`."
                raise Rejection(401, "unauthorized", detail, _CHALLENGE)
        elif self.closed:
            raise _needs_token("This port is open to a network")
        elif any(name in headers for name in _PROXY_HEADERS):
            raise _needs_token("The request came through a proxy")
        # A site can point its own name at 127.0.0.1, but the browser still sends that name.
        elif not _LOCAL_HOST.fullmatch(headers.get("Host", "")):
            raise _needs_token("The request is for another host than localhost")
        if request.method == "POST" and _from_another_site(request):
            raise Rejection(403, "forbidden", "Another site's page may not post here.")


def _digest(token: str) -> bytes:
    """Of one length, so that the time of a comparison does not tell the token's."""
    return sha256(token.encode(errors="surrogateescape")).digest()


def _offered(authorization: str) -> str:
    """A program's bearer token, or the password that a browser has asked its user for."""
    scheme, _, token = authorization.partition(" ")
    with suppress(ValueError):
        return BasicAuth.decode(authorization, "utf-8").password
    return token.strip() if scheme.lower() == "bearer" else ""


def _from_another_site(request: web.Request) -> bool:
    """Browsers send the first header to localhost and over TLS, and the second with every POST."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site != "same-origin"
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("Host")


def _needs_token(why: str) -> Rejection:
    detail = f"{why}, so the page and /classify need a token. Set STREAMJURY_TOKEN on the worker."
    return Rejection(403, "forbidden", detail)
