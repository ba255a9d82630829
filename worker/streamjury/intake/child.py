"""Starts, watches and replaces one process that parses documents."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from multiprocessing import Pipe

from streamjury.intake.options import IntakeOptions
from streamjury.intake.readings import Content, Refusal, Unavailable

_START_SECONDS = 60


class Child:
    """One place in the pool. Its process starts when first needed, and again after a fault."""

    def __init__(self, options: IntakeOptions) -> None:
        self._options = options
        self._process: subprocess.Popen[bytes] | None = None
        self._retired = False
        self._lock = threading.Lock()

    def extract(self, source: bytes | str) -> Content | Refusal:
        seconds, fresh = self._options.limits.seconds, self._process is None
        if fresh:
            self._start()
        try:
            self._connection.send(source)
            if not self._connection.poll(seconds):
                self.stop()
                return Refusal(
                    "timeout",
                    f"Reading it took over {seconds:g} s. Repair it, or raise limits.seconds.",
                )
            reading = self._connection.recv()
        except (EOFError, OSError):
            reading = Refusal(
                "crashed",
                f"The parser's process ended with status {self.stop()}. "
                "Repair the file, or raise limits.memory_bytes if it is a large one.",
            )
        if self._retired:
            raise Unavailable("The reader was closed while it read. Open another.")
        if isinstance(reading, Refusal) and reading.reason in ("crashed", "out_of_memory"):
            self.stop()
            # What earlier documents did to the process must not count against this one.
            return reading if fresh else self.extract(source)
        return reading

    def retire(self) -> None:
        """End the work in hand, from any thread."""
        with self._lock:
            self._retired = True
            self._kill()

    def stop(self) -> int | None:
        with self._lock:
            self._kill()
            process, self._process = self._process, None
        if process is None:
            return None
        self._connection.close()
        return process.wait()

    def _kill(self) -> None:
        if self._process is not None:
            # The whole group, which takes in Tesseract.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def _start(self) -> None:
        # Not multiprocessing's: a fork is unsafe among threads, and a spawn runs the user's script.
        command = [sys.executable, "-P", "-m", "streamjury.intake.child_main"]
        try:
            with self._lock:
                if self._retired:
                    raise Unavailable("The reader is closed. Open another.")
                self._connection, theirs = Pipe()
                with theirs:
                    self._process = subprocess.Popen(
                        [*command, str(theirs.fileno()), str(os.getpid())],
                        stdin=subprocess.DEVNULL,
                        stdout=subprocess.DEVNULL,
                        pass_fds=[theirs.fileno()],
                        start_new_session=True,
                        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                    )
            self._connection.send(self._options)
            if not self._connection.poll(_START_SECONDS):
                raise TimeoutError(f"no answer in {_START_SECONDS} s")
            self._connection.recv()
        except (EOFError, OSError) as error:
            self.stop()
            raise Unavailable(
                f"A process for parsing did not start ({error!r}). "
                "Check standard error, and the machine's limits on memory and processes."
            ) from error
