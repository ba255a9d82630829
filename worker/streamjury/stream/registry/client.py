"""The Schema Registry. No fault of its own ever makes a dead letter."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from confluent_kafka.schema_registry import Schema, SchemaRegistryClient, SchemaRegistryError

from streamjury.intake.readings import Refusal, Unavailable
from streamjury.settings import Registry, reveal
from streamjury.stream.client.broker_errors import certificate_fault
from streamjury.stream.client.credentials import tls_context

PATIENCE_SECONDS = 10
NO_SUBJECT, NO_SCHEMA = 40401, 40403
REFUSALS = {
    401: "refused the login. Check registry.username and registry.password",
    403: "does not let this user {doing}. Grant that permission",
    404: "is no Schema Registry, or lacks what it takes to {doing}. Check registry.url",
    409: "will not {doing}: the subject has a schema that conflicts. Use another topic",
    422: "will not {doing}. Check the subject's mode",
}


class RegistryError(Unavailable):
    """The registry refuses. That keeps a worker from starting, and makes a running one wait."""


class Schemas:
    def __init__(self, registry: Registry) -> None:
        self._url = str(registry.url).rstrip("/")
        # Only for its plain errors: the client loads the same files itself.
        tls_context(registry, "registry")
        login = f"{registry.username}:{reveal(registry.password)}"
        options = {
            "ssl.ca.location": registry.ca_file,
            "ssl.certificate.location": registry.certificate_file,
            "ssl.key.location": registry.key_file,
            "ssl.key.password": reveal(registry.key_password),
            "basic.auth.user.info": login if registry.username else None,
        }
        self.client = SchemaRegistryClient(
            {"url": self._url, "timeout": PATIENCE_SECONDS, "max.retries": 0}
            | {name: str(value) for name, value in options.items() if value}
        )

    def find(self, id: int) -> Schema:
        with self._asking(f"read schema {id}"), _unless_missing():
            return self.client.get_schema(id)
        raise Refusal("bad_framing", f"The registry has no schema {id}. Check registry.url.")

    def register(self, subject: str, schema: Schema) -> int:
        """A schema that is there already needs no permission to write."""
        with self._asking(f"register the verdict's schema as {subject}"):
            with _unless_missing():
                return cast(int, self.client.lookup_schema(subject, schema).schema_id)
            return self.client.register_schema(subject, schema)

    def fetch_references(self, schema: Schema) -> None:
        """Into the client's cache, so that a fault in decoding is the value's own."""
        reference: Any
        for reference in schema.references or ():
            with self._asking(f"read {reference.subject}"):
                found = self.client.get_version(reference.subject, reference.version, deleted=True)
            self.fetch_references(found.schema)

    def check_login(self, subject: str) -> None:
        """The subject may be missing or forbidden, since values can name the schemas of others."""
        with self._asking(f"read {subject}"), _unless_missing(or_status=403):
            self.client.get_versions(subject)

    @contextmanager
    def _asking(self, doing: str) -> Iterator[None]:
        """The registry's own words are left out, since they may quote the request."""
        it = f"The registry at {self._url}"
        try:
            yield
        except SchemaRegistryError as error:
            if refusal := REFUSALS.get(error.http_status_code):
                raise RegistryError(f"{it} {refusal.format(doing=doing)}.") from None
            raise Unavailable(f"{it} answers with HTTP {error.http_status_code}.") from None
        except Exception as error:
            if distrust := certificate_fault(error):
                raise RegistryError(
                    f"{it} has a certificate that is not trusted: {distrust}. "
                    "Check registry.ca_file."
                ) from None
            raise Unavailable(f"{it} gives no answer ({type(error).__name__}).") from None


@contextmanager
def _unless_missing(or_status: int | None = None) -> Iterator[None]:
    try:
        yield
    except SchemaRegistryError as error:
        if error.error_code not in (NO_SUBJECT, NO_SCHEMA) and error.http_status_code != or_status:
            raise
