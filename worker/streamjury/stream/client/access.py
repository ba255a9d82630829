"""Tell a broker that refuses us from one that is down. aiokafka reports both as no connection.

A proxy with no broker behind it hangs up just as a broker does on the wrong protocol, so nothing
is called a refusal unless the other side has said something that shows it.
"""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from typing import Any

from aiokafka import errors
from aiokafka.conn import AIOKafkaConnection, collect_hosts, create_conn
from aiokafka.protocol.admin import SaslAuthenticateRequest, SaslHandShakeRequest
from aiokafka.protocol.metadata import MetadataRequest

from streamjury.settings import Sasl, Settings
from streamjury.stream.client.broker_errors import Denied, certificate_fault
from streamjury.stream.client.credentials import security_options, transport_options

PATIENCE_SECONDS = 3
SILENCE = (OSError, errors.KafkaError)


async def check_access(settings: Settings) -> None:
    """Raise the reason why the brokers do not let us in, if they give one."""
    if tokens := security_options(settings).get("sasl_oauth_token_provider"):
        await tokens.current()
    given = {(host, port) for host, port, _ in collect_hosts(settings.brokers)}
    named = await asyncio.gather(*(_Door(settings, *address).knock() for address in given))
    others = set().union(*named) - given
    await asyncio.gather(*(_Door(settings, *address).knock() for address in others))


class _Door:
    """One port of one broker."""

    def __init__(self, settings: Settings, host: str, port: int) -> None:
        self._settings, self._host, self._port = settings, host, port

    async def knock(self) -> set[tuple[str, int]]:
        """The brokers that this one names, or none if it is down."""
        with suppress(*SILENCE):
            async with self._open(security_options(self._settings)) as connection:
                if brokers := (await connection.send(MetadataRequest([]))).brokers:
                    return {(host, port) for _, host, port, *_ in brokers}
        for fault in (self._sasl_fault, self._tls_fault):
            with suppress(*SILENCE):
                if found := await fault():
                    raise Denied(f"Kafka at {self._host}:{self._port} {found}.")
        return set()

    async def _tls_fault(self) -> str | None:
        context = transport_options(self._settings).get("ssl_context")
        if context is None:
            with suppress(ssl.SSLCertVerificationError):
                await self._listen(ssl.create_default_context(), 0)
            return "expects TLS. Set tls.enabled = true, and tls.ca_file for a CA of your own"
        try:
            await self._listen(context, 1)
        except ssl.SSLCertVerificationError as error:
            return (
                f"has a certificate that is not trusted: {certificate_fault(error)}. "
                "Check tls.ca_file, and that the certificate names this host"
            )
        except OSError as error:
            reason = getattr(error, "reason", None) or ""
            if "ALERT" in reason and "INTERNAL_ERROR" not in reason:
                return (
                    f"refused the TLS connection ({reason}). If it requires mutual TLS, "
                    "check tls.certificate_file and tls.key_file"
                )
            async with self._open({}):
                return "does not speak TLS. Use its TLS port, or set tls.enabled = false"
        return None

    async def _sasl_fault(self) -> str | None:
        sasl = self._settings.sasl
        async with self._open(transport_options(self._settings)) as connection:
            offered = []
            with suppress(errors.IncompatibleBrokerVersion):
                answer = await connection.send(SaslHandShakeRequest("PLAIN"))
                offered = sorted(answer.enabled_mechanisms)
        if not offered:
            return "takes no login. Use its SASL port, or leave out sasl" if sasl else None
        if sasl is None or sasl.mechanism not in offered:
            return f"requires a login by {' or '.join(offered)}. Set sasl.mechanism"
        return await self._login_fault(sasl)

    async def _login_fault(self, sasl: Sasl) -> str | None:
        try:
            async with self._open(security_options(self._settings)) as connection:
                if sasl.mechanism == "OAUTHBEARER":
                    # A token is refused only after one more step, which aiokafka omits (RFC 7628).
                    answer = await connection.send(SaslAuthenticateRequest(b"\x01"))
                    if answer.error_code == errors.SaslAuthenticationFailed.errno:
                        raise errors.SaslAuthenticationFailed
        except errors.SaslAuthenticationFailed:
            if sasl.mechanism == "OAUTHBEARER":
                return "refused the token. Check its expiry, audience, issuer and scope"
            return f"refused the login of {sasl.username}. Check sasl.username and sasl.password"
        return None

    async def _listen(self, context: ssl.SSLContext, seconds: float) -> None:
        """In TLS 1.3 a server refuses a client's certificate after the handshake has ended."""
        opening = asyncio.open_connection(self._host, self._port, ssl=context)
        reader, writer = await asyncio.wait_for(opening, PATIENCE_SECONDS)
        with closing(writer), suppress(TimeoutError):
            await asyncio.wait_for(reader.read(1), seconds)

    @asynccontextmanager
    async def _open(self, options: dict[str, Any]) -> AsyncIterator[AIOKafkaConnection]:
        patience = {"request_timeout_ms": PATIENCE_SECONDS * 1000}
        with closing(await create_conn(self._host, self._port, **options, **patience)) as opened:
            yield opened
