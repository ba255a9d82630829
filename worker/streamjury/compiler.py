"""Compiling in another process: numba's compiler takes some 200 MB, and never gives them back."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pkgutil import resolve_name
from typing import Any

from streamjury.kernels import on_missing


@contextmanager
def compiling_apart() -> Iterator[None]:
    """In the block, a kernel that is not in the cache is put there by a child, and then loaded.

    What the child cannot compile is compiled here, and so that is where any fault shows.
    """
    with ExitStack() as stack:
        child = cache(lambda: stack.enter_context(_child()))

        def ask(place: str, types: Any) -> None:
            with suppress(EOFError, OSError):
                child().send((place, types))
                child().recv()

        stack.callback(on_missing.reset, on_missing.set(ask))
        yield


@contextmanager
def _child() -> Iterator[Connection]:
    ours, theirs = Pipe()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=theirs.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
    with process, ours:
        try:
            yield ours
        finally:
            process.kill()


def _serve(parent: Connection) -> None:
    while True:
        place, types = parent.recv()
        resolve_name(place).compile(types)
        parent.send(None)


if __name__ == "__main__":
    _serve(Connection(sys.stdin.fileno()))
