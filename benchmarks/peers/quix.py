"""Quix Streams: a dataframe that applies fastText to each message."""

import sys

from models import FastText
from quixstreams import Application, message_context

brokers, name, _, path = sys.argv[1:]
model = FastText(path)
app = Application(
    broker_address=brokers,
    consumer_group=name,
    auto_offset_reset="earliest",
    consumer_extra_config={"fetch.queue.backoff.ms": 10},
    loglevel="WARNING",
)


def label(value):
    at = message_context()
    return model.verdict(value, {"topic": at.topic, "partition": at.partition, "offset": at.offset})


tweets = app.dataframe(app.topic(f"{name}.raw", value_deserializer="bytes"))
tweets.apply(label).to_topic(app.topic(f"{name}.labeled", value_serializer="bytes"))
app.run()
