"""Refusals that several formats share."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from streamjury.intake.readings import Refusal, Unavailable

P = ParamSpec("P")
T = TypeVar("T")


def attempt(read: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | Refusal:
    """Call `read`, so that whatever one message holds, its neighbours are unaffected."""
    try:
        return read(*args, **kwargs)
    except Unavailable:
        raise
    except Refusal as refusal:
        # A fresh one, since the traceback would keep the whole document in memory.
        return Refusal(refusal.reason, refusal.detail)
    except RecursionError:
        return Refusal("too_deep", "The message is nested too deeply to parse. Flatten it.")
    except MemoryError:
        return Refusal(
            "out_of_memory", "Reading it took too much memory. Raise limits.memory_bytes."
        )
    except Exception as error:
        return Refusal("crashed", f"Reading it failed with {error!r:.200}. Please report this.")


def check_size(size: int, limit: int, name: str) -> None:
    if size > limit:
        raise Refusal(
            "too_large", f"The content is over {limit:,} bytes. Split it, or raise limits.{name}."
        )


def check_not_framed(value: bytes) -> None:
    """A Schema Registry's framing is a zero and a schema's id. UTF-32 has zeros after that too."""
    if value.startswith(b"\0\0") and len(value) > 5 and value[4:6] != b"\0\0":
        raise Refusal(
            "unknown_format",
            'The message is binary. For Schema Registry framing, set input_format = "registry".',
        )


def too_deep(limit: int) -> Refusal:
    return Refusal(
        "too_deep", f"The content is nested over {limit} deep. Flatten it, or raise limits.depth."
    )


def corrupt(format: str, error: object) -> Refusal:
    cause = str(error)[:200].rstrip(". \n")
    return Refusal(
        "corrupt", f"The {format} is damaged or cut short: {cause}. Send it again whole."
    )
