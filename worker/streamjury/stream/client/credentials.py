"""The settings of TLS and SASL, as aiokafka takes them."""

import ssl
from functools import cache
from typing import Any

from streamjury.errors import SettingsError
from streamjury.settings import Certificates, Settings, Tls, reveal
from streamjury.stream.client.oauth import Tokens


def security_options(settings: Settings) -> dict[str, Any]:
    options = transport_options(settings)
    if sasl := settings.sasl:
        options |= {
            "security_protocol": f"SASL_{options['security_protocol']}",
            "sasl_mechanism": sasl.mechanism,
        }
        if sasl.mechanism == "OAUTHBEARER":
            options["sasl_oauth_token_provider"] = _tokens(sasl, settings.tls.ca_file)
        else:
            options["sasl_plain_username"] = sasl.username
            options["sasl_plain_password"] = reveal(sasl.password)
    return options


def transport_options(settings: Settings) -> dict[str, Any]:
    """Those of a connection that does not log in."""
    if not settings.uses_tls:
        return {"security_protocol": "PLAINTEXT"}
    return {"security_protocol": "SSL", "ssl_context": _broker_context(settings.tls)}


def tls_context(files: Certificates, table: str) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=files.ca_file)
    except OSError as error:
        raise SettingsError(
            f"Cannot load {table}.ca_file: {error.strerror}. It must hold certificates in PEM."
        ) from None
    if files.certificate_file:
        try:
            # With no password at all, OpenSSL would ask for one at the terminal.
            password = reveal(files.key_password)
            context.load_cert_chain(files.certificate_file, files.key_file, password)
        except OSError as error:
            raise SettingsError(
                f"Cannot load {table}.certificate_file with its key: {error.strerror}. Both must "
                f"be PEM and belong together, and an encrypted key needs {table}.key_password."
            ) from None
    return context


@cache
def _broker_context(tls: Tls) -> ssl.SSLContext:
    context = tls_context(tls, "tls")
    context.check_hostname = tls.check_hostname
    return context


# All the clients of a process share one token.
_tokens = cache(Tokens)
