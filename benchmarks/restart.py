"""The seconds from `kill -9` until a new worker labels again, by default, on Apache Kafka.

PYTHONPATH=tests python benchmarks/restart.py
"""

import io
import tempfile
import time
from contextlib import closing, redirect_stdout
from functools import partial
from pathlib import Path

from stream.apache_kafka import apache_kafka
from stream.harness import Rig, feeding, until

KILLS = 3

with (
    apache_kafka() as kafka,
    tempfile.TemporaryDirectory() as folder,
    redirect_stdout(io.StringIO()),  # a rig prints its workers' logs
    closing(Rig(kafka.address, Path(folder), creates_topics=True)) as rig,
):
    tweets, seconds = rig.pipeline(), []
    with feeding(tweets.input):
        for _ in range(1 + KILLS):
            started = time.monotonic()
            worker = rig.worker(tweets)
            until(partial(worker.metric, "messages_total"), "a verdict")
            seconds.append(round(time.monotonic() - started, 1))
            worker.kill()
print(f"First start: {seconds[0]} s. After each kill: {seconds[1:]} s.")
