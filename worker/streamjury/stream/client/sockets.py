"""aiokafka's connection to one broker, mended.

This leans on its private parts. test_clients.py, test_closing.py and test_permit.py, in
tests/stream, pin them.
"""

import asyncio
import socket
import struct
import sys
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

from aiokafka.conn import AIOKafkaConnection, CloseReason

NO_LINGER = struct.pack("ii", 1, 0)


class Connection(AIOKafkaConnection):
    def send(self, request: Any, expect_response: bool = True) -> Awaitable[Any]:
        self._notice_reset()
        reply = super().send(request, expect_response)
        return reply if self._on_close_cb else self._close_if_cancelled(reply)

    def close(self, reason: CloseReason | None = None, exc: BaseException | None = None) -> Any:
        """Its requests fail, so what is left of them is dropped, where aiokafka would flush it."""
        if self._writer:
            self._writer.transport.abort()
        return super().close(reason, exc)

    def give_up_after(self, seconds: float) -> None:
        """Have TCP drop what goes unacknowledged for that long, or until the socket closes."""
        if sys.platform == "linux":
            # It may have just been reset. Then asyncio raises the first, and uvloop the others.
            with suppress(OSError, ValueError, AttributeError):
                set_option = self._writer.get_extra_info("socket").setsockopt
                set_option(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, round(seconds * 1000))
                set_option(socket.SOL_SOCKET, socket.SO_LINGER, NO_LINGER)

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
