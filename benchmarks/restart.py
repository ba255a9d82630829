"""The seconds from `kill -9` until a new worker labels again, by default, on Apache Kafka.

PYTHONPATH=tests python benchmarks/restart.py
"""

import time
from functools import partial

from quiet_rig import quiet_rig

from stream.harness import feeding, until

KILLS = 3

with quiet_rig() as rig:
    tweets, seconds = rig.pipeline(), []
    with feeding(tweets.input):
        for _ in range(1 + KILLS):
            started = time.monotonic()
            worker = rig.worker(tweets)
            until(partial(worker.metric, "messages_total"), "a verdict")
            seconds.append(round(time.monotonic() - started, 1))
            worker.kill()
print(f"First start: {seconds[0]} s. After each kill: {seconds[1:]} s.")
