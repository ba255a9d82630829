"""What becomes of a write once it is permitted. test_late_writes.py shows whole workers."""

import asyncio
import socket
import sys
import time

import psutil
import pytest
import uvloop
from aiokafka import AIOKafkaProducer
from aiokafka.protocol.produce import ProduceRequest
from aiokafka.protocol.types import Array, Boolean, Float64, Int16, Int32, Schema, String

from stream.faults.proxy import DROP_ALL
from streamjury.settings import default_settings
from streamjury.stream.client.permit import Permit
from streamjury.stream.client.producer import Producer

TEXT = String("utf-8")
ALTER_CLIENT_QUOTAS = Schema(
    ("header", Schema(("key", Int16), ("version", Int16), ("number", Int32), ("client", TEXT))),
    (
        "entries",
        Array(
            ("entity", Array(("type", TEXT), ("name", TEXT))),
            ("changes", Array(("key", TEXT), ("value", Float64), ("remove", Boolean))),
        ),
    ),
    ("validate_only", Boolean),
)


async def at_once():
    pass


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can drop the packets")
@pytest.mark.parametrize("run", [asyncio.run, uvloop.run], ids=["asyncio", "uvloop"])
@pytest.mark.parametrize("discarded", [False, True], ids=["for too long", "as the worker leaves"])
def test_tcp_keeps_nothing_of_a_write_that_is_stuck(kafka, run, discarded):
    topic = kafka.pipeline().input.name

    async def write():
        producer = Producer(default_settings(kafka.address))
        await producer.open([topic])
        await producer.send_and_wait(topic, b"one", partition=0)
        Permit(at_once, 600 if discarded else 0.2).impose_on(producer.client)
        [connection] = producer.client._conns.values()
        transport = connection._writer.transport
        ends = transport.get_extra_info("sockname"), transport.get_extra_info("peername")
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, *DROP_ALL)
        await producer.send(topic, bytes(500_000), partition=0)
        try:
            # Less than the 40 s after which aiokafka gives up by itself.
            async with asyncio.timeout(30):
                if discarded:
                    while not transport.get_write_buffer_size():
                        await asyncio.sleep(0.01)
                    await producer.discard()
                while any((it.laddr, it.raddr) == ends for it in psutil.net_connections("tcp")):
                    await asyncio.sleep(0.05)
        finally:
            await producer.discard()

    run(write())


def test_no_write_is_handed_to_a_broker_that_throttles_its_client(kafka):
    topic, early, throttled_until = kafka.pipeline().input.name, [], []
    limit_writes(kafka.address, "thrifty", bytes_a_second=2000)

    async def write():
        async with AIOKafkaProducer(bootstrap_servers=kafka.address, client_id="thrifty") as it:
            send = it.client.send

            async def watched(node, request, **options):
                if not isinstance(request, ProduceRequest):
                    return await send(node, request, **options)
                early.extend(end - time.monotonic() for end in throttled_until)
                reply = await send(node, request, **options)
                if reply.throttle_time_ms > 300:
                    throttled_until.append(time.monotonic() + reply.throttle_time_ms / 1000)
                return reply

            it.client.send = watched
            Permit(at_once, 600).impose_on(it.client)
            while not early:
                await it.send_and_wait(topic, bytes(2000), partition=0)

    asyncio.run(write())
    assert max(early) < 0.01


def limit_writes(address, client, bytes_a_second):
    """Neither of our Kafka clients has a call for this."""
    entry = [("client-id", client)], [("producer_byte_rate", bytes_a_second, False)]
    request = ALTER_CLIENT_QUOTAS.encode([(49, 0, 1, "tests"), [entry], False])
    host, _, port = address.rpartition(":")
    with socket.create_connection((host, int(port))) as broker:
        broker.sendall(Int32.encode(len(request)) + request)
        assert broker.recv(1000)
