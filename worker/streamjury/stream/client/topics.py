"""Topics: create those that are missing, and learn how large a message each one takes."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import (
    IncompatibleBrokerVersion,
    TopicAlreadyExistsError,
    TopicAuthorizationFailedError,
    for_code,
)
from aiokafka.protocol.metadata import MetadataRequest

from streamjury.settings import Pipeline, Settings
from streamjury.stream.client.broker_errors import BrokerError
from streamjury.stream.client.closing import close
from streamjury.stream.client.connection import client_options, plain_errors

log = logging.getLogger(__name__)

SIZE = "max.message.bytes"
KAFKA_DEFAULT_BYTES = 1_048_588
DOCUMENT_BYTES = 8 << 20
REFUSED_TRIES, CREATED_TRIES = 20, 300


async def prepare_topics(settings: Settings, pipeline: Pipeline) -> dict[str, int]:
    """Make sure of a pipeline's topics. Gives the size limit of those that it writes to."""
    async with _admin(settings) as admin:
        wanted = {SIZE: DOCUMENT_BYTES} if pipeline.kind == "documents" else {}
        await _ensure(admin, settings, pipeline.input, wanted)
        await _ensure(admin, settings, pipeline.output, {})
        # A dead letter holds its message in base64, which is a third larger.
        wanted = {SIZE: await _size_limit(admin, pipeline.input) * 3 // 2}
        for topic in filter(None, (pipeline.dead_letters, pipeline.review, pipeline.feedback)):
            await _ensure(admin, settings, topic, wanted)
        return {topic: await _size_limit(admin, topic) for topic in pipeline.written}


async def prepare_topic(settings: Settings, topic: str, *, compacted: bool = False) -> None:
    """Make sure of one topic. A pipeline's topic is created as the worker would create it."""
    for pipeline in settings.pipelines.values():
        if topic in pipeline.topics:
            # A client may well have the right to this topic and not to the others.
            with suppress(BrokerError):
                await prepare_topics(settings, pipeline)
    async with _admin(settings) as admin:
        await _ensure(admin, settings, topic, {"cleanup.policy": "compact"} if compacted else {})


async def find_partitions(settings: Settings, topic: str) -> list[int]:
    """A topic's partitions. One that is missing has none, and is not created."""
    async with _admin(settings) as admin:
        return await _partitions(admin, topic)


async def wait_for_topic(settings: Settings, topic: str) -> bool:
    """Wait for a topic without creating it. True if it was missing at first."""
    async with _admin(settings) as admin:
        if await _partitions(admin, topic):
            return False
        log.warning("There is no topic %s yet. Waiting for it.", topic)
        while not await _partitions(admin, topic):
            await asyncio.sleep(0.5)
        return True


@asynccontextmanager
async def _admin(settings: Settings) -> AsyncIterator[AIOKafkaAdminClient]:
    admin = AIOKafkaAdminClient(**client_options(settings), request_timeout_ms=15_000)
    try:
        async with plain_errors(settings, "look up the topics"):
            await admin.start()
            yield admin
    finally:
        await close(admin.close)


async def _partitions(admin: AIOKafkaAdminClient, topic: str) -> list[int]:
    # describe_topics may create the topic, and list_topics takes a forbidden one for missing.
    answer = await admin._send_request(MetadataRequest([topic], allow_auto_topic_creation=False))
    [found] = answer.to_object()["topics"]
    if found["error_code"] == TopicAuthorizationFailedError.errno:
        raise TopicAuthorizationFailedError(topic)
    return sorted(partition["partition"] for partition in found["partitions"])


async def _ensure(
    admin: AIOKafkaAdminClient, settings: Settings, topic: str, configs: dict[str, Any]
) -> None:
    if await _partitions(admin, topic):
        return
    refusal = await _create(admin, topic, settings.partitions, configs)
    # Some brokers create a topic only when it is asked for, and all take a moment to know it.
    for _ in range(REFUSED_TRIES if refusal else CREATED_TRIES):
        [found] = await admin.describe_topics([topic])
        if not found["error_code"]:
            return
        await asyncio.sleep(0.1)
    raise BrokerError(
        f"The topic {topic} is missing, and the broker did not create it"
        f"{f' ({refusal})' if refusal else ''}. Create it, or name a topic that exists."
    )


async def _create(
    admin: AIOKafkaAdminClient, topic: str, partitions: int, configs: dict[str, Any]
) -> str | None:
    """Create a topic with the broker's own number of replicas, or say why that failed."""
    configs = {name: str(value) for name, value in configs.items()}
    new = NewTopic(topic, partitions, -1, replica_assignments={}, topic_configs=configs)
    cluster = await admin.describe_cluster()
    if cluster["controller_id"] not in {broker["node_id"] for broker in cluster["brokers"]}:
        return "it has no controller"
    try:
        [(_, code, why)] = (await admin.create_topics([new])).topic_errors
    except IncompatibleBrokerVersion:
        return "it takes no such request"
    if not code:
        log.info("Created the topic %s with %d partitions", topic, partitions)
    elif code != TopicAlreadyExistsError.errno:
        return why or for_code(code).__name__
    return None


async def _size_limit(admin: AIOKafkaAdminClient, topic: str) -> int:
    """Where the broker does not tell, Kafka's default. The outbox corrects a wrong guess."""
    resource = ConfigResource(ConfigResourceType.TOPIC, topic, {SIZE: None})
    with suppress(IncompatibleBrokerVersion):
        [response] = await admin.describe_configs([resource])
        for entry in response.to_object()["resources"][0]["config_entries"]:
            return int(entry["config_value"])
    return KAFKA_DEFAULT_BYTES
