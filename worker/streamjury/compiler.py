"""Compiling in another process: numba's compiler takes some 200 MB, and never gives them back."""

import logging
import os
import select
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pkgutil import resolve_name
from typing import Any

from streamjury import launching
from streamjury.kernels import on_missing

log = logging.getLogger(__name__)


@contextmanager
def compiling_apart() -> Iterator[None]:
    """In the block, a kernel that is not in the cache is put there by a child, and then loaded.

    If the child fails, the rest is compiled here, and so that is where any fault shows.
    """
    with ExitStack() as stack:
        child = cache(lambda: stack.enter_context(_child()))

        def ask(place: str, types: Any) -> None:
            try:
                child().send((place, types))
                child().recv()
            except (EOFError, OSError):
                log.warning("A child did not compile %s. Compiling here, in more memory.", place)
                on_missing.set(None)

        if not on_missing.get():
            stack.callback(on_missing.reset, on_missing.set(ask))
        yield


@contextmanager
def _child() -> Iterator[Connection]:
    ours, theirs = Pipe()
    with theirs:
        process = subprocess.Popen(
            launching.command(__name__),
            stdin=theirs.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=launching.environment(),
        )
    with process, ours:
        try:
            yield ours
        finally:
            process.kill()


def _serve(parent: Connection) -> None:
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    while True:
        place, types = parent.recv()
        resolve_name(place).compile(types)
        parent.send(None)


def _end_with(parent: Connection) -> None:
    """At once, though one kernel can take ten seconds."""
    hanging_up = select.poll()
    hanging_up.register(parent, select.POLLHUP)
    hanging_up.poll()
    os._exit(0)


if __name__ == "__main__":
    _serve(Connection(sys.stdin.fileno()))
