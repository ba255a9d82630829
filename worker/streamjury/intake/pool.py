"""Child processes for the parsers that can hang, crash or hold the GIL."""

import select
import threading
import time
from dataclasses import dataclass

from streamjury.intake.child import Child
from streamjury.intake.options import IntakeOptions
from streamjury.intake.readings import Content, Refusal, Unavailable


@dataclass(slots=True)
class Job:
    source: bytes | str
    deadline: float = 0.0
    reading: Content | Refusal | None = None


class Pool:
    """Driven by its caller's thread: a hop through another thread costs a short PDF dearly."""

    def __init__(self, options: IntakeOptions) -> None:
        self._options = options
        self._idle: list[Child] = []
        self._busy: dict[Child, Job] = {}
        self._closed = False
        self._lock = threading.Lock()

    def submit(self, source: bytes | str) -> Job:
        """Waits for a child to be free, so that fetched documents do not pile up in memory."""
        job = Job(source)
        with self._lock:
            while len(self._busy) >= self._options.limits.processes:
                self._collect()
            self._begin(job, self._idle.pop() if self._idle else self._new_child())
        return job

    def result(self, job: Job) -> Content | Refusal:
        with self._lock:
            while job.reading is None:
                self._collect()
        return job.reading

    def close(self) -> None:
        """From any thread. A read in progress ends with `Unavailable`."""
        self._closed = True
        with self._lock:
            for child in [*self._idle, *self._busy]:
                child.stop()
            self._idle.clear()
            self._busy.clear()

    def _new_child(self) -> Child:
        self._check_open()
        return Child(self._options)

    def _begin(self, job: Job, child: Child) -> None:
        child.send(job.source)
        job.deadline = time.monotonic() + self._options.limits.seconds
        self._busy[child] = job

    def _collect(self) -> None:
        """Wait a moment, then settle each job that is answered or overdue."""
        self._check_open()
        if not self._busy:
            raise Unavailable("A process for parsing could not be replaced. Try again.")
        poll = select.poll()
        for child in self._busy:
            poll.register(child, select.POLLIN)
        now = time.monotonic()
        answered = {descriptor for descriptor, _ in poll.poll(100)}
        for child, job in list(self._busy.items()):
            if child.fileno() in answered:
                self._settle(self._busy.pop(child), child)
            elif now > job.deadline:
                del self._busy[child]
                child.stop()
                job.source, job.reading = b"", _timeout(self._options.limits.seconds)

    def _settle(self, job: Job, child: Child) -> None:
        reading = child.receive()
        if isinstance(reading, Refusal) and reading.reason in ("crashed", "out_of_memory"):
            child.stop()
            # What earlier documents did to the process must not count against this one.
            if child.documents > 1:
                self._begin(job, self._new_child())
                return
        else:
            self._idle.append(child)
        job.source, job.reading = b"", reading

    def _check_open(self) -> None:
        if self._closed:
            raise Unavailable("The reader is closed. Open another.")


def _timeout(seconds: float) -> Refusal:
    return Refusal(
        "timeout", f"Reading it took over {seconds:g} s. Repair it, or raise limits.seconds."
    )
