"""aiokafka's connection to one broker, mended.

This leans on its private parts. test_clients.py, test_closing.py and test_late_writes.py, in
tests/stream, pin them.
"""

import asyncio
import socket
import sys
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

from aiokafka.conn import AIOKafkaConnection, CloseReason


class Connection(AIOKafkaConnection):
    def send(self, request: Any, expect_response: bool = True) -> Awaitable[Any]:
        self._notice_reset()
        reply = super().send(request, expect_response)
        return reply if self._on_close_cb else self._close_if_cancelled(reply)

    def give_up_after(self, seconds: float) -> None:
        """Have TCP drop what the broker has not acknowledged by then, and not send it later."""
        if sys.platform == "linux":
            # It may have just been reset. Then asyncio raises the first, and uvloop the others.
            with suppress(OSError, ValueError, AttributeError):
                self._writer.get_extra_info("socket").setsockopt(
                    socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, round(seconds * 1000)
                )

    def _send_sasl_token(self, payload: bytes, expect_response: bool = True) -> Awaitable[Any]:
        self._notice_reset()
        return super()._send_sasl_token(payload, expect_response)

    def _notice_reset(self) -> None:
        """Until aiokafka does, uvloop answers a write with a RuntimeError that nothing catches."""
        if self._writer and self._writer.is_closing():
            self.close(CloseReason.CONNECTION_BROKEN)

    async def _close_if_cancelled(self, reply: Awaitable[Any]) -> Any:
        """A client does not list the connection that it bootstraps with, so it cannot close it."""
        try:
            return await reply
        except asyncio.CancelledError:
            self.close()
            raise
