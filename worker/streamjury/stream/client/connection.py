"""What every Kafka client of streamjury shares: its options, and how its faults are told."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiokafka.conn
from aiokafka.errors import (
    KafkaConnectionError,
    KafkaError,
    KafkaTimeoutError,
    NodeNotReadyError,
    RequestTimedOutError,
)

from streamjury.settings import Settings
from streamjury.stream.client.access import check_access
from streamjury.stream.client.broker_errors import Unreachable, refusal
from streamjury.stream.client.credentials import security_options
from streamjury.stream.client.sockets import Connection

# aiokafka has no option for this, so it holds for the whole process.
aiokafka.conn.AIOKafkaConnection = Connection


def client_options(settings: Settings) -> dict[str, Any]:
    return {
        "bootstrap_servers": settings.brokers,
        "client_id": "streamjury",
        # How soon a partition that was added to a topic is noticed.
        "metadata_max_age_ms": 30_000,
        **security_options(settings),
    }


@asynccontextmanager
async def plain_errors(settings: Settings, doing: str) -> AsyncIterator[None]:
    try:
        yield
    except (KafkaConnectionError, KafkaTimeoutError, RequestTimedOutError, TimeoutError):
        await check_access(settings)
        raise Unreachable(
            f"Cannot reach Kafka at {settings.brokers}. Check --brokers, and that it is up."
        ) from None
    except NodeNotReadyError:
        await check_access(settings)
        raise Unreachable(
            f"Kafka at {settings.brokers} names a broker that cannot be reached from here. "
            "Check its advertised.listeners."
        ) from None
    except KafkaError as error:
        raise refusal(f"Cannot {doing}", error) from error
