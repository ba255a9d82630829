"""Hold back the writes of a producer whose partitions may have a new owner.

This leans on private parts of aiokafka's client. tests/stream/test_permit.py pins them.
"""

import asyncio
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Any, NamedTuple

from aiokafka import AIOKafkaClient
from aiokafka.errors import KafkaError, NodeNotReadyError
from aiokafka.protocol.produce import ProduceRequest


class Withheld(KafkaError):
    """Carries a permit's fault through aiokafka, so that it is not taken for the topic's."""


class Permit(NamedTuple):
    """Once `obtain` returns, a write may leave, and it may then be stuck for `seconds`."""

    obtain: Callable[[], Awaitable[None]]
    seconds: float

    def impose_on(self, client: AIOKafkaClient) -> None:
        """For each write, and each retry of one."""
        send = client.send
        throttled_until: dict[int, float] = {}

        async def send_if_permitted(node: int, request: Any, **options: Any) -> Any:
            if not isinstance(request, ProduceRequest):
                return await send(node, request, **options)
            # A broker would take a throttled client's write, and leave it unread until then.
            await asyncio.sleep(throttled_until.get(node, 0) - monotonic())
            await self._clear(client, node)
            reply = await send(node, request, **options)
            throttled_until[node] = monotonic() + reply.throttle_time_ms / 1000
            return reply

        client.send = send_if_permitted

    async def _clear(self, client: AIOKafkaClient, node: int) -> None:
        # Connecting can take longer than a permit lasts, so it comes first.
        connection = await client._get_conn(node)
        try:
            await self.obtain()
        except KafkaError as error:
            raise Withheld(error) from error
        if not (connection and connection.connected()):
            raise NodeNotReadyError(node)
        connection.give_up_after(self.seconds)
