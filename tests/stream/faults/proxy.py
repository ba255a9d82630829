"""A TCP proxy on loopback, between workers and brokers, that can cut and tamper."""

import asyncio
import ctypes
import socket
import struct
import threading
from contextlib import contextmanager, suppress

PRODUCE, OFFSET_COMMIT, END_TRANSACTION = 0, 8, 26
# Keeps requests in flight for longer, so that a fault is likely to meet one.
DELAY_SECONDS = 0.005
# Linux's numbers, and a filter whose one instruction keeps no byte of a packet.
SO_ATTACH_FILTER, SO_DETACH_FILTER = 26, 27
KEEP_NOTHING = ctypes.create_string_buffer(struct.pack("HBBI", 6, 0, 0, 0))
DROP_ALL = SO_ATTACH_FILTER, struct.pack("HP", 1, ctypes.addressof(KEEP_NOTHING))


class Proxy:
    """A request whose kind is in `lose` or `spoil` meets that fate, and the kind is removed."""

    def __init__(self):
        self.lose, self.spoil = set(), set()
        self._silent = False
        self._ends = set()
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._run)
        self._servers = []
        self._thread.start()

    def route(self, target):
        """Gives a port that leads to the port `target`."""
        start = asyncio.start_server(lambda *ends: self._join(*ends, target), "127.0.0.1", 0)
        self._servers.append(asyncio.run_coroutine_threadsafe(start, self._loop).result())
        return self._servers[-1].sockets[0].getsockname()[1]

    def cut(self):
        """Reset every connection."""
        self._do(self._cut)
        # The sockets close in the loop's next turn.
        self._do(lambda: None)

    @contextmanager
    def silence(self):
        """Meanwhile it takes all bytes and passes none on. Then it resets every connection."""
        self._silent = True
        try:
            yield
        finally:
            self.cut()

    @contextmanager
    def packets_lost(self):
        """Meanwhile it acknowledges nothing, so TCP sends it all again afterwards. Linux only."""
        self._do(self._set_on_all, *DROP_ALL)
        try:
            yield
        finally:
            self._do(self._set_on_all, SO_DETACH_FILTER, 0)

    def close(self):
        for server in self._servers:
            self._loop.call_soon_threadsafe(server.close)
        self.cut()
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def _do(self, action, *arguments):
        async def do():
            action(*arguments)

        asyncio.run_coroutine_threadsafe(do(), self._loop).result()

    def _cut(self):
        self._set_on_all(socket.SO_LINGER, struct.pack("ii", 1, 0), listeners=False)
        for end in self._ends:
            end.transport.abort()
        self._silent = False

    def _set_on_all(self, option, value, listeners=True):
        sockets = [end.get_extra_info("socket") for end in self._ends]
        sockets += [it for server in self._servers if listeners for it in server.sockets]
        for it in sockets:
            # It may have closed, or have no filter to detach.
            with suppress(OSError):
                it.setsockopt(socket.SOL_SOCKET, option, value)

    def _run(self):
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._closing.wait())

    async def _join(self, requests, client, target):
        ends, doomed, tasks = [client], asyncio.Event(), []
        with suppress(OSError, asyncio.CancelledError):
            replies, broker = await asyncio.open_connection("127.0.0.1", target)
            ends.append(broker)
            self._ends.update(ends)
            ways = [self._ask(requests, broker, doomed), self._answer(replies, client, doomed)]
            tasks += map(asyncio.create_task, ways)
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in tasks:
            task.cancel()
        for end in ends:
            self._ends.discard(end)
            end.transport.abort()

    async def _ask(self, requests, broker, doomed):
        with suppress(OSError, EOFError):
            while size := await requests.readexactly(4):
                request = bytearray(await requests.readexactly(int.from_bytes(size)))
                await asyncio.sleep(DELAY_SECONDS)
                kind = int.from_bytes(request[:2])
                if kind in self.lose:
                    self.lose.remove(kind)
                    doomed.set()
                if kind in self.spoil:
                    self.spoil.remove(kind)
                    _spoil(request)
                if not self._silent and not broker.is_closing():
                    broker.write(size + request)

    async def _answer(self, replies, client, doomed):
        with suppress(OSError):
            while (reply := await replies.read(1 << 20)) and not doomed.is_set():
                if not self._silent and not client.is_closing():
                    client.write(reply)


def _spoil(request):
    """Change a commit's generation, or its producer's id, so that the broker itself refuses it."""
    at = 8
    for _ in ("client id", "group or transactional id"):
        at += 2 + int.from_bytes(request[at : at + 2])
    request[at + 1] ^= 1
