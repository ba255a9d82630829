"""Child processes for the parsers that can hang, crash or hold the GIL."""

from concurrent.futures import Future, ThreadPoolExecutor
from queue import LifoQueue

from streamjury.intake.child import Child
from streamjury.intake.options import IntakeOptions
from streamjury.intake.readings import Content, Refusal, Unavailable


class Pool:
    def __init__(self, options: IntakeOptions) -> None:
        self._children = [Child(options) for _ in range(options.limits.processes)]
        # Last in, first out: a second child starts only when the first is busy.
        self._idle: LifoQueue[Child] = LifoQueue()
        for child in self._children:
            self._idle.put(child)
        self._waiters = ThreadPoolExecutor(len(self._children), "streamjury-intake")

    def submit(self, source: bytes | str) -> Future[Content | Refusal]:
        """Waits for a child to be free, so that fetched documents do not pile up in memory."""
        child = self._idle.get()
        try:
            future = self._waiters.submit(child.extract, source)
        except RuntimeError:
            self._idle.put(child)
            raise Unavailable("The reader is closed. Open another.") from None
        future.add_done_callback(lambda _: self._idle.put(child))
        return future

    def close(self) -> None:
        for child in self._children:
            child.retire()
        self._waiters.shutdown()
        for child in self._children:
            child.stop()
