"""A framed value is a zero byte, the id of its schema in four bytes, and then the content."""

import io
import struct
from base64 import b64encode
from importlib.resources import files
from typing import Any, ClassVar

import fastavro
import orjson
from confluent_kafka.schema_registry import Schema
from confluent_kafka.schema_registry.avro import AvroDeserializer
from fastavro.validation import validate

from streamjury.intake.guards import corrupt
from streamjury.intake.readings import Refusal
from streamjury.stream.registry.client import Schemas

HEAD = struct.Struct(">BI")
VERDICT_AVRO = files(__package__).joinpath("verdict.avsc").read_text()
VERDICT_JSON = files(__package__).joinpath("verdict.json").read_text()


class Decoder:
    def __init__(self, schemas: Schemas) -> None:
        self._schemas = schemas
        self._avro = AvroDeserializer(schemas.client)
        self._kinds: dict[int, str | None] = {}

    def __call__(self, value: bytes) -> bytes:
        if len(value) < HEAD.size or value[0]:
            raise Refusal(
                "bad_framing",
                "The value does not begin with a zero byte and a schema's id. "
                "Send it through a Schema Registry serializer.",
            )
        _, id = HEAD.unpack_from(value)
        if id not in self._kinds:
            self._learn(id)
        if self._kinds[id] == "JSON":
            return value[HEAD.size :]
        try:
            content = self._avro(value)
        except Exception as error:
            raise corrupt("Avro", str(error) or "it ends early") from None
        if isinstance(content, str):
            return content.encode()
        return content if isinstance(content, bytes) else orjson.dumps(content, default=_as_text)

    def _learn(self, id: int) -> None:
        schema = self._schemas.find(id)
        if schema.schema_type == "PROTOBUF":
            raise Refusal("bad_framing", f"Schema {id} is Protobuf. Send Avro or JSON Schema.")
        if schema.schema_type != "JSON":
            self._schemas.fetch_references(schema)
        self._kinds[id] = schema.schema_type


class JsonEncoder:
    schema = Schema(VERDICT_JSON, "JSON")

    def __init__(self, schemas: Schemas, topic: str) -> None:
        self._schemas, self._subject = schemas, f"{topic}-value"
        self._head = b""

    def register(self) -> bytes:
        """Gives what each value begins with."""
        if not self._head:
            self._head = HEAD.pack(0, self._schemas.register(self._subject, self.schema))
        return self._head

    def __call__(self, verdict: bytes) -> bytes:
        return self.register() + verdict


class AvroEncoder(JsonEncoder):
    schema = Schema(VERDICT_AVRO, "AVRO")
    _parsed: Any = fastavro.parse_schema(orjson.loads(VERDICT_AVRO))
    _fields: ClassVar = {it["name"]: it for it in _parsed["fields"] if it["name"] != "kept"}

    def __call__(self, verdict: bytes) -> bytes:
        own, kept = {}, {}
        for name, value in orjson.loads(verdict).items():
            if self._is_own(name, value):
                own[name] = value
            else:
                kept[name] = orjson.dumps(value).decode()
        content = io.BytesIO()
        fastavro.schemaless_writer(content, self._parsed, own | {"kept": kept})
        return self.register() + content.getvalue()

    def _is_own(self, name: str, value: Any) -> bool:
        """A kept field may have the name of one that this verdict lacks, and hold anything."""
        field = self._fields.get(name)
        return field is not None and (
            "default" not in field or validate(value, field["type"], raise_errors=False)
        )


ENCODERS = {"json-schema": JsonEncoder, "avro": AvroEncoder}


def _as_text(value: Any) -> str:
    """Avro's bytes and decimals, which JSON lacks."""
    return b64encode(value).decode() if isinstance(value, bytes) else str(value)
