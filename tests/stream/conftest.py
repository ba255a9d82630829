import os
from contextlib import closing

import pytest

from stream.apache_kafka import apache_kafka, missing_tools
from stream.harness import Rig
from streamjury.stream.embedded import embedded_broker


@pytest.fixture(scope="session")
def java():
    if missing := missing_tools():
        reason = f"Apache Kafka needs Java 17 and Maven; not found: {', '.join(missing)}"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def kafka_node(java):
    with apache_kafka() as node:
        yield node


@pytest.fixture
def kafka(kafka_node, tmp_path):
    """For what only Apache Kafka can show."""
    with closing(Rig(kafka_node.address, tmp_path, creates_topics=True)) as rig:
        yield rig


@pytest.fixture
def embedded(tmp_path):
    with embedded_broker() as address, closing(Rig(address, tmp_path, creates_topics=False)) as rig:
        yield rig


@pytest.fixture(params=["embedded", "kafka"])
def rig(request):
    """The same test on each broker."""
    return request.getfixturevalue(request.param)
