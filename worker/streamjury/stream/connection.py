"""What every Kafka client of streamjury shares: its options, and how its faults are told."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from aiokafka.errors import (
    KafkaConnectionError,
    KafkaError,
    NodeNotReadyError,
    RequestTimedOutError,
    UnknownError,
)

from streamjury.errors import StreamjuryError
from streamjury.settings import Settings

CLOSE_SECONDS = 2.0


class BrokerError(StreamjuryError):
    """Kafka refused something, and trying again will not help."""


class Unreachable(BrokerError):
    """No broker answers just now."""


def client_options(settings: Settings) -> dict[str, Any]:
    return {
        "bootstrap_servers": settings.brokers,
        "client_id": "streamjury",
        # How soon a partition that was added to a topic is noticed.
        "metadata_max_age_ms": 30_000,
    }


@asynccontextmanager
async def plain_errors(settings: Settings, doing: str) -> AsyncIterator[None]:
    try:
        yield
    except (KafkaConnectionError, RequestTimedOutError, TimeoutError):
        raise Unreachable(
            f"Cannot reach Kafka at {settings.brokers}. Check --brokers, and that it is up."
        ) from None
    except NodeNotReadyError:
        raise Unreachable(
            f"Kafka at {settings.brokers} names a broker that cannot be reached from here. "
            "Check its advertised.listeners."
        ) from None
    except KafkaError as error:
        raise BrokerError(f"Cannot {doing}: {describe(error)}.") from error


async def close(stop: Callable[[], Awaitable[None]]) -> None:
    """A client whose broker is gone, or a reader that is stuck, would wait without end."""
    with suppress(Exception):
        await asyncio.wait_for(stop(), CLOSE_SECONDS)


def describe(error: BaseException) -> str:
    if isinstance(error, UnknownError):
        # aiokafka has no name for INVALID_RECORD.
        return "an error with no name, as when a compacted topic gets a record with no key"
    return str(error) or type(error).__name__
