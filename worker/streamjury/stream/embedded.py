"""A broker inside this process: librdkafka's mock cluster, on loopback and in memory."""

from collections.abc import Iterator
from contextlib import contextmanager

from confluent_kafka import Producer


@contextmanager
def embedded_broker() -> Iterator[str]:
    """Gives `host:port`. It keeps about 5 MB of each partition, and nothing after it ends."""
    with Producer({"test.mock.num.brokers": 1, "log_level": 3}) as owner:
        [broker] = owner.list_topics(timeout=30).brokers.values()
        yield f"{broker.host}:{broker.port}"
