"""The tests' rig on an Apache Kafka of its own, for the scripts that watch one worker."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from pathlib import Path

from stream.apache_kafka import apache_kafka
from stream.harness import Rig


@contextmanager
def quiet_rig() -> Iterator[Rig]:
    with (
        apache_kafka() as kafka,
        tempfile.TemporaryDirectory() as folder,
        redirect_stdout(io.StringIO()),  # a rig prints its workers' logs
        closing(Rig(kafka.address, Path(folder), creates_topics=True)) as rig,
    ):
        yield rig
