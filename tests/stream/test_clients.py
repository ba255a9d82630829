"""Where aiokafka is mended through its private parts. After an upgrade, a failure shows which."""

import asyncio
from contextlib import closing

import pytest
import uvloop
from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.conn import create_conn
from aiokafka.errors import (
    CoordinatorLoadInProgressError,
    KafkaConnectionError,
    NotCoordinatorError,
)
from aiokafka.protocol.commit import OffsetFetchResponse_v3
from aiokafka.protocol.metadata import MetadataRequest

from stream.faults.proxy import Proxy
from streamjury.settings import default_settings
from streamjury.stream.client.group import last_commits
from streamjury.stream.client.producer import Producer


@pytest.mark.parametrize("error", [CoordinatorLoadInProgressError, NotCoordinatorError])
def test_a_coordinator_that_cannot_say_is_not_taken_to_know_no_commit(embedded, error):
    tweets = embedded.pipeline()
    tweets.input.send([b"one"])
    old, new = (TopicPartition(tweets.input.name, number) for number in range(2))

    async def ask():
        options = {"group_id": tweets.group, "enable_auto_commit": False}
        async with AIOKafkaConsumer(bootstrap_servers=embedded.address, **options) as consumer:
            consumer.assign([old])
            await consumer.position(old)
            await consumer.commit({old: (7, "a note")})
            send = consumer._coordinator._send_req

            async def refuse_once(_):
                consumer._coordinator._send_req = send
                return OffsetFetchResponse_v3(0, [], error.errno)

            consumer._coordinator._send_req = refuse_once
            return await last_commits(consumer, old.topic, [old, new])

    assert asyncio.run(ask()) == {old: (7, "a note"), new: (0, "")}


def test_kafka_takes_a_producer_past_two_billion_records(kafka):
    topic = kafka.pipeline().input

    async def send():
        producer = Producer(default_settings(kafka.address))
        await producer.open([topic.name])
        producer._txn_manager.increment_sequence_number(TopicPartition(topic.name, 0), 2**31 - 2)
        for value in b"abcd":
            await producer.send_and_wait(topic.name, bytes([value]), partition=0)
        await producer.discard()
        assert producer._sender.sender_task.done()

    asyncio.run(send())
    assert b"".join(message.value() for message in topic.wait_for(4)) == b"abcd"


@pytest.mark.parametrize("run", [asyncio.run, uvloop.run], ids=["commands", "worker"])
@pytest.mark.parametrize(
    "send",
    [lambda it: it.send(MetadataRequest([])), lambda it: it._send_sasl_token(b"a token")],
    ids=["request", "login"],
)
def test_a_reset_is_a_connection_error_at_every_turn_of_the_loop(embedded, run, send):
    async def reset(port, turns):
        with closing(await create_conn("127.0.0.1", port)) as connection:
            proxy.cut()
            for _ in range(turns):
                await asyncio.sleep(0)
            connection.give_up_after(1)
            with pytest.raises(KafkaConnectionError):
                await send(connection)

    with closing(Proxy()) as proxy:
        port = proxy.route(int(embedded.address.rpartition(":")[2]))
        for turns in range(8):
            run(reset(port, turns))
