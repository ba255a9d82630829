"""A TCP proxy on loopback, between workers and brokers, that can cut and tamper."""

import asyncio
import threading
from contextlib import suppress

PRODUCE, OFFSET_COMMIT, END_TRANSACTION = 0, 8, 26
# Keeps requests in flight for longer, so that a fault is likely to meet one.
DELAY_SECONDS = 0.005


class Proxy:
    """A request whose kind is in `lose` or `spoil` meets that fate, and the kind is removed."""

    def __init__(self):
        self.lose, self.spoil = set(), set()
        self.silent = False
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
        self._loop.call_soon_threadsafe(lambda: [end.transport.abort() for end in self._ends])

    def close(self):
        for server in self._servers:
            self._loop.call_soon_threadsafe(server.close)
        self.cut()
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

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
                if not self.silent and not broker.is_closing():
                    broker.write(size + request)

    async def _answer(self, replies, client, doomed):
        with suppress(OSError):
            while (reply := await replies.read(1 << 20)) and not doomed.is_set():
                if not self.silent and not client.is_closing():
                    client.write(reply)


def _spoil(request):
    """Change a commit's generation, or its producer's id, so that the broker itself refuses it."""
    at = 8
    for _ in ("client id", "group or transactional id"):
        at += 2 + int.from_bytes(request[at : at + 2])
    request[at + 1] ^= 1
