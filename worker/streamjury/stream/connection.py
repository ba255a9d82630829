"""What every Kafka client of streamjury shares: its options, and how its faults are told."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from aiokafka.errors import KafkaConnectionError, KafkaError, UnknownError

from streamjury.errors import StreamjuryError
from streamjury.settings import Settings


class BrokerError(StreamjuryError):
    """Kafka refused something, and trying again will not help."""


class Unreachable(BrokerError):
    """No broker answers."""

    def __init__(self, brokers: str) -> None:
        super().__init__(f"Cannot reach Kafka at {brokers}. Check --brokers, and that it is up.")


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
    except KafkaConnectionError:
        raise Unreachable(settings.brokers) from None
    except KafkaError as error:
        raise BrokerError(f"Cannot {doing}: {describe(error)}.") from error


def describe(error: BaseException) -> str:
    if isinstance(error, UnknownError):
        # aiokafka has no name for INVALID_RECORD.
        return "an error with no name, as when a compacted topic gets a record with no key"
    return str(error) or type(error).__name__
