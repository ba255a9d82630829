"""Ports for servers that bind long after they are given one, or again after a restart."""

import atexit
import socket
from contextlib import ExitStack, suppress

# Below the range from which the system gives ports to whoever asks for any.
PORTS = range(21000, 32000)


def free_port():
    """No other test gets it while this process lives, as that holds the UDP port of its number."""
    for port in PORTS:
        with suppress(OSError), socket.socket() as probe, ExitStack() as held:
            held.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind(("127.0.0.1", port))
            probe.bind(("127.0.0.1", port))
            atexit.register(held.pop_all().close)
            return port
    raise RuntimeError("no port is free")
