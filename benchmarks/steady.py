"""A tweet worker's CPU when idle, and its memory over ten million tweets, on Apache Kafka.

PYTHONPATH=tests python benchmarks/steady.py DATA
"""

import argparse
import time
from itertools import islice
from pathlib import Path

import psutil
from quiet_rig import quiet_rig
from workloads import WORKLOADS

from stream.harness import until

IDLE_SECONDS = 20
STEPS = 10

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("data", type=Path, help="the folder that holds tweeteval_sentiment")
parser.add_argument("--count", type=int, default=10_000_000)
options = parser.parse_args()

with quiet_rig() as rig:
    tweets = rig.pipeline()
    worker = rig.worker(tweets).wait_until_ready()
    process = psutil.Process(worker.process.pid)
    time.sleep(5)
    idle = process.cpu_percent(IDLE_SECONDS)

    messages, sizes, step = WORKLOADS["varied"].messages(options.data), [], options.count // STEPS
    producer = tweets.input.producer(**{"queue.buffering.max.messages": 0})
    for sent in range(step, options.count + 1, step):
        for key, value in islice(messages, step):
            producer.produce(tweets.input.name, value, key)
        producer.flush()
        until(lambda sent=sent: worker.metric("messages_total") == sent, "the verdicts")
        sizes.append(round(process.memory_info().rss / 1e6))
print(f"Idle: {idle:.1f}% of a core. MB after each {step:,} tweets: {sizes}.")
