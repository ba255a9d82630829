"""What a child process runs: it extracts documents, one at a time."""

import os
import resource
import signal
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection

from streamjury.intake.extraction import extract
from streamjury.intake.guards import attempt


def serve(connection: Connection, parent: int) -> None:
    # A service manager signals every process at once, and the parent still has to drain.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    options = connection.recv()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # macOS has no such limit, and a lower one that the operator has set stands.
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (options.limits.memory_bytes,) * 2)
    # Ready: the time limit does not count the start.
    connection.send(None)
    while True:
        connection.send(attempt(extract, connection.recv(), options))


def _end_with(parent: int) -> None:
    """Linux's own signal for this follows the thread that started us, not its process."""
    while os.getppid() == parent:
        time.sleep(0.25)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        serve(Connection(int(sys.argv[1])), int(sys.argv[2]))
