"""How to reach a secured cluster and its Schema Registry."""

from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, FilePath, HttpUrl, SecretStr, model_validator

from streamjury.settings.table import Table


def _without_login(url: HttpUrl) -> HttpUrl:
    if url.username or url.password:
        raise ValueError("a URL is shown in logs, so give the login in its own settings")
    return url


Url = Annotated[HttpUrl, AfterValidator(_without_login)]


class Certificates(Table):
    """Whom to trust, and the client's own certificate for mutual TLS. All are PEM files."""

    SECRETS: ClassVar[tuple[str, ...]] = ("key_password",)

    ca_file: FilePath | None = None
    certificate_file: FilePath | None = None
    key_file: FilePath | None = None
    key_password: SecretStr | None = None
    key_password_file: Path | None = None

    @model_validator(mode="after")
    def _key_has_a_certificate(self) -> Self:
        if (self.key_file or self.key_password) and not self.certificate_file:
            raise ValueError("a key needs its certificate_file")
        return self


class Tls(Certificates):
    enabled: bool | None = None
    check_hostname: bool = True


class Sasl(Table):
    # token_file is not among them, since a token expires and its file is read for each connection.
    SECRETS = ("password", "client_secret")

    mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER"]
    username: str | None = None
    password: SecretStr | None = None
    password_file: Path | None = None
    token: SecretStr | None = None
    token_file: Path | None = None
    token_url: Url | None = None
    client_id: str | None = None
    client_secret: SecretStr | None = None
    client_secret_file: Path | None = None
    scope: str | None = None
    extensions: tuple[Annotated[str, Field(pattern=r"^[A-Za-z]+=[ -~]+$")], ...] = ()
    allow_http: bool = False

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.mechanism != "OAUTHBEARER":
            if not (self.username and self.password):
                raise ValueError(f"{self.mechanism} needs username, and password or password_file")
        elif sum(map(bool, (self.token, self.token_file, self.token_url))) != 1:
            raise ValueError("OAUTHBEARER needs one of token, token_file and token_url")
        elif self.token_url:
            if not (self.client_id and self.client_secret):
                raise ValueError("token_url needs client_id, and client_secret or its file")
            _check_privacy(self.token_url, self.allow_http)
        return self


class Registry(Certificates):
    SECRETS = (*Certificates.SECRETS, "password")

    url: Url
    username: str | None = None
    password: SecretStr | None = None
    password_file: Path | None = None
    allow_http: bool = False

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if bool(self.username) != bool(self.password):
            raise ValueError("a login needs username, and password or password_file")
        if self.password:
            _check_privacy(self.url, self.allow_http)
        return self


def _check_privacy(url: HttpUrl, allow_http: bool) -> None:
    if url.scheme == "http" and not allow_http:
        raise ValueError("http would send the secret in clear, so use https, or set allow_http")


def reveal(secret: SecretStr | None) -> str:
    return secret.get_secret_value() if secret else ""
