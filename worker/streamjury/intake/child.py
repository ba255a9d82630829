"""The parent's handle on one process that parses documents."""

import math
import os
import signal
import socket
import struct
import subprocess
from contextlib import suppress
from multiprocessing.connection import Connection

from streamjury import launching
from streamjury.intake.options import IntakeOptions
from streamjury.intake.readings import Content, Refusal, Unavailable

_START_SECONDS = 60
_MAIN = "streamjury.intake.child_main"


class Child:
    def __init__(self, options: IntakeOptions) -> None:
        """Raises `Unavailable`, since a process that does not start is no document's fault."""
        self.documents = 0
        try:
            ours, theirs = socket.socketpair()
            for end in (ours, theirs):
                end.setblocking(True)  # whatever default timeout the program has set
            # Without this, a large document for a frozen process would be written for ever.
            patience = struct.pack("ll", math.ceil(options.limits.seconds), 0)
            ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, patience)
            self._connection = Connection(ours.detach())
            with theirs:
                self._process = subprocess.Popen(
                    [*launching.command(_MAIN), str(theirs.fileno()), str(os.getpid())],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                    env=_environment(),
                )
        except OSError as error:
            raise _not_started(error) from error
        self._write(options)
        if not self._connection.poll(_START_SECONDS) or self.receive() is not None:
            raise _not_started(f"status {self.stop()}")

    def fileno(self) -> int:
        return self._connection.fileno()

    def send(self, source: bytes | str) -> None:
        self.documents += 1
        self._write(source)

    def receive(self) -> Content | Refusal:
        try:
            return self._connection.recv()
        except (EOFError, OSError):
            return Refusal(
                "crashed",
                f"The parser's process ended with status {self.stop()}. "
                "Repair the file, or raise limits.memory_bytes if it is a large one.",
            )

    def stop(self) -> int:
        if self._process.returncode is None:
            # The whole group, which takes in Tesseract.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._connection.close()
        return self._process.wait()

    def _write(self, message: object) -> None:
        # If the process has ended, `receive` says so; if it is frozen, the pool's deadline does.
        with suppress(OSError):
            self._connection.send(message)


def _environment() -> dict[str, str]:
    """A process that parses other people's files is given none of our secrets."""
    variables = launching.environment().items()
    return {name: it for name, it in variables if not name.upper().startswith("STREAMJURY_")}


def _not_started(cause: object) -> Unavailable:
    return Unavailable(
        f"A process for parsing did not start ({cause}). "
        "Check standard error, and the machine's limits on memory and processes."
    )
