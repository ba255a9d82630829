"""Tokens for OAUTHBEARER: given, read from a file, or fetched with client credentials."""

import asyncio
import ssl
import threading
from pathlib import Path
from time import time
from typing import Any

from aiokafka.abc import AbstractTokenProvider
from aiokafka.errors import AuthenticationFailedError

from streamjury.errors import StreamjuryError, needing_extra
from streamjury.observe.terminal import one_line
from streamjury.settings import Sasl, read_secret, reveal
from streamjury.stream.client.broker_errors import Denied, Unreachable, certificate_fault

PATIENCE_SECONDS = 10
SHARE_OF_LIFE_USED = 0.8


class Tokens(AbstractTokenProvider):
    def __init__(self, sasl: Sasl, ca_file: Path | None) -> None:
        self._sasl, self._ca_file = sasl, ca_file
        self._fetching = threading.Lock()
        self._fetched, self._stale_at = "", 0.0

    async def token(self) -> str:
        try:
            return await self.current()
        except StreamjuryError as error:
            # Any other kind of error would end the task of aiokafka's that is reconnecting.
            raise AuthenticationFailedError(str(error)) from None

    def extensions(self) -> dict[str, str]:
        return dict(extension.split("=", 1) for extension in self._sasl.extensions)

    async def current(self) -> str:
        if self._sasl.token_url:
            return await asyncio.to_thread(self._renewed)
        if not self._sasl.token_file:
            return reveal(self._sasl.token)
        try:
            return read_secret("sasl.token_file", self._sasl.token_file)
        except ValueError as error:
            raise Denied(f"There is no token to log in with: {error}.") from None

    def _renewed(self) -> str:
        with self._fetching:
            if time() >= self._stale_at:
                self._fetched, seconds = self._fetch()
                self._stale_at = time() + seconds * SHARE_OF_LIFE_USED
            return self._fetched

    def _fetch(self) -> tuple[str, float]:
        with needing_extra("registry", "sasl.token_url"):
            import httpx2
            from authlib.integrations.httpx_client import OAuth2Client, OAuthError

        sasl, url = self._sasl, str(self._sasl.token_url)
        trust = ssl.create_default_context()
        if self._ca_file:
            trust.load_verify_locations(self._ca_file)
        login = sasl.client_id, reveal(sasl.client_secret)
        client = OAuth2Client(*login, scope=sasl.scope, verify=trust, timeout=PATIENCE_SECONDS)
        client.register_compliance_hook("access_token_response", _unless_busy)
        try:
            with client:
                answer = client.fetch_token(url, grant_type="client_credentials")
            return answer["access_token"], float(answer.get("expires_in") or 0)
        except httpx2.TransportError as error:
            if distrust := certificate_fault(error):
                raise Denied(
                    f"The certificate of {url} is not trusted: {distrust}. Check tls.ca_file."
                ) from None
            raise Unreachable(f"Cannot reach {url} for a token. Check sasl.token_url.") from None
        except (OAuthError, httpx2.HTTPError, ValueError, KeyError, TypeError) as error:
            # Its code alone, since a server's own words may quote the secret.
            why = one_line(str(error.error)) if isinstance(error, OAuthError) else "no token"
            raise Denied(
                f"{url} answered the client {sasl.client_id} with {why}. "
                "Check sasl.token_url, client_id, client_secret and scope."
            ) from None


def _unless_busy(response: Any) -> Any:
    if response.is_server_error or response.status_code == 429:
        raise Unreachable(f"{response.url} has no token just now: HTTP {response.status_code}.")
    return response
