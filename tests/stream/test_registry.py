"""Framed values, written and read by Confluent's own serializers, with a registry of our own."""

import json
import subprocess
import sys
from decimal import Decimal

import pytest
from confluent_kafka.schema_registry import Schema, SchemaReference, SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONDeserializer, JSONSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from hypothesis import given
from hypothesis import strategies as st

from stream.commands import commands_for, json_lines
from stream.harness import SCHEMAS, answers
from stream.secured_kafka import Certificates
from stream.small_servers import SchemaRegistry, serving
from streamjury.intake.readings import Refusal, Unavailable
from streamjury.settings import Settings
from streamjury.stream.framing import open_framing
from streamjury.stream.registry.client import RegistryError

VERDICTS = [json.loads(it.read_text()) for it in sorted(SCHEMAS.glob("examples/verdict/*.json"))]
CONTEXT = SerializationContext("posts", MessageField.VALUE)
BY_TOPIC = {"subject.name.strategy.type": "TOPIC"}


def record(name="Post", /, **types):
    fields = [{"name": field, "type": kind} for field, kind in types.items()]
    return json.dumps({"type": "record", "name": name, "fields": fields})


POST = record(id="long", text="string")


@pytest.fixture
def registry():
    with serving(SchemaRegistry()) as registry:
        registry.client = SchemaRegistryClient({"url": registry.url})
        yield registry


def framed(registry, content, schema=POST, serializer=AvroSerializer):
    serialize = serializer(schema_registry_client=registry.client, schema_str=schema, conf=BY_TOPIC)
    return serialize(content, CONTEXT)


def framing_of(registry, output_format="json", **table):
    pipelines = {"tweets": {"input_format": "registry", "output_format": output_format}}
    found = Settings.model_validate(
        {"registry": {"url": registry.url, **table}, "pipelines": pipelines}
    )
    return open_framing(found, found.pipelines["tweets"])


def test_the_worker_reads_and_writes_framed_values_and_waits_for_the_registry(
    embedded, registry, tmp_path
):
    formats = 'input_format = "registry"\noutput_format = "avro"\nfields.keep = ["stars"]'
    pipeline, table = embedded.pipeline(settings=formats), f'registry.url = "{registry.url}"'
    avro = framed(registry, {"id": 1, "text": "I love this, wonderful"})
    post = {"id": "2", "text": "I hate this, awful", "stars": [1]}
    as_json = framed(registry, post, '{"title": "Post", "type": "object"}', JSONSerializer)
    pipeline.input.send([avro, as_json, avro[:9], b"plain"], partition=0)
    registry.outage = 503
    worker = embedded.worker(pipeline, settings=table)
    worker.wait_for_log("HTTP 503. Trying again")
    registry.outage = None

    verdicts = [AvroDeserializer(registry.client)(it.value()) for it in pipeline.output.wait_for(2)]
    found = [(it["id"], it["label"], it["kept"]) for it in verdicts]
    assert found == [("1", "P", {}), ("2", "N", {"stars": "[1]"})]
    assert [it["reason"] for it in answers(pipeline.dead.wait_for(2))] == ["corrupt", "bad_framing"]
    run = commands_for(embedded, pipeline, tmp_path, table)
    assert (
        json_lines(run("tail", pipeline.output.name, "--from-beginning", "--count", 2)) == verdicts
    )


def test_every_verdict_fits_both_schemas(registry):
    as_avro, as_json = (framing_of(registry, name).encode for name in ("avro", "json-schema"))
    read_json = JSONDeserializer(None, schema_registry_client=registry.client, conf=BY_TOPIC)
    for verdict in VERDICTS:
        written = json.dumps(verdict).encode()
        assert read_json(as_json(written), CONTEXT) == verdict
        back = AvroDeserializer(registry.client)(as_avro(written))
        kept = {name: json.loads(value) for name, value in back["kept"].items()}
        assert verdict.items() <= (back | kept).items()
    clashing = json.dumps(VERDICTS[0] | {"format": 7, "kept": None}).encode()
    back = AvroDeserializer(registry.client)(as_avro(clashing))
    assert back["kept"].items() >= {"format": "7", "kept": "null"}.items()


def test_the_avro_schema_has_every_field_of_a_verdict(registry):
    framing_of(registry, "avro")
    framing_of(registry, "avro")
    [id] = registry.subjects["tweets.labeled-value"]
    names = {field["name"] for field in json.loads(registry.schemas[id - 1]["schema"])["fields"]}
    described = json.loads((SCHEMAS / "verdict.schema.json").read_text())["properties"]
    assert names == {*described, "kept"}


def test_what_json_lacks_becomes_text_and_a_bare_value_stays_bare(registry):
    price = {"type": "bytes", "logicalType": "decimal", "precision": 4, "scale": 2}
    schema = record(
        file="bytes", price=price, at={"type": "long", "logicalType": "timestamp-millis"}
    )
    decode = framing_of(registry).decode
    value = framed(registry, {"file": b"%PDF", "price": Decimal("1.50"), "at": 0}, schema)
    expected = {"file": "JVBERg==", "price": "1.50", "at": "1970-01-01T00:00:00+00:00"}
    assert json.loads(decode(value)) == expected
    assert decode(framed(registry, "é", '"string"')) == "é".encode()
    assert decode(framed(registry, b"%PDF\xff", '"bytes"')) == b"%PDF\xff"


def test_a_schema_may_refer_to_another(registry):
    registry.client.register_schema("user", Schema(record("User", name="string"), "AVRO"))
    schema = Schema(record(by="User"), "AVRO", [SchemaReference("User", "user", 1)])
    value = framed(registry, {"by": {"name": "ana"}}, schema)
    decode = framing_of(registry).decode
    assert json.loads(decode(value)) == {"by": {"name": "ana"}}


def test_only_the_value_s_own_fault_is_a_refusal(registry):
    value, decode = framed(registry, {"id": 1, "text": "hi"}), framing_of(registry).decode
    for registry.outage in (401, 403, 404, 429, 500):
        with pytest.raises(Unavailable):
            decode(value)
    registry.outage = None
    protobuf = registry.add("other", {"schema": "message A {}", "schemaType": "PROTOBUF"})
    for id, said in [(99, "has no schema 99"), (protobuf, "is Protobuf")]:
        with pytest.raises(Refusal, match=f"bad_framing.*{said}"):
            decode(id.to_bytes(5) + value[5:])
    decode(value)
    registry.outage = 500
    assert json.loads(decode(value)) == {"id": 1, "text": "hi"}


def test_any_bytes_after_a_known_id_are_json_or_corrupt(registry):
    head, decode = framed(registry, {"id": 1, "text": ""})[:5], framing_of(registry).decode

    @given(st.binary())
    def check(content):
        try:
            assert json.loads(decode(head + content)).keys() == {"id", "text"}
        except Refusal as refusal:
            assert refusal.reason == "corrupt"

    check()


def test_a_registry_that_is_gone_is_waited_for():
    with serving(SchemaRegistry()) as registry:
        pass
    with pytest.raises(Unavailable, match="gives no answer"):
        framing_of(registry, "avro").encode(json.dumps(VERDICTS[0]).encode())


def test_a_wrong_login_or_certificate_stops_the_start_and_shows_no_secret(tmp_path):
    files = Certificates(tmp_path)
    with serving(SchemaRegistry("ana:s3cret"), files.server) as registry:
        right = {"ca_file": files.ca, "username": "ana", "password": "s3cret"}
        framing_of(registry, "avro", **right)
        for wrong, said in [
            ({"password": "0ther"}, "refused the login"),
            ({"ca_file": files.other_ca}, "not trusted"),
        ]:
            with pytest.raises(RegistryError, match=said) as refusal:
                framing_of(registry, **right | wrong)
            assert "Basic" not in str(refusal.value) and "0ther" not in str(refusal.value)


def test_a_worker_with_no_registry_imports_none_of_its_libraries():
    code = "import sys, streamjury.stream.worker; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert not {b"authlib", b"fastavro", b"httpx2"} & set(loaded.split())
