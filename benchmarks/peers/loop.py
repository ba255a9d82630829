"""The hand-written loop: consume a batch, predict once, produce, flush, commit."""

import gc
import sys

from confluent_kafka import Consumer, KafkaException, Producer
from models import FastText, Svm

brokers, name, form, path = sys.argv[1:]
model = (FastText if form in ("tweets", "bluesky", "mastodon") else Svm)(path, form)
topic, output = f"{name}.raw", f"{name}.labeled"
consumer = Consumer(
    {
        "bootstrap.servers": brokers,
        "group.id": name,
        "auto.offset.reset": "earliest",
        "enable.auto.commit": False,
        "fetch.queue.backoff.ms": 10,
    }
)


def fail(error, _):
    raise KafkaException(error)


producer = Producer(
    {
        "bootstrap.servers": brokers,
        "enable.idempotence": True,
        "partitioner": "murmur2_random",
        # The flush sends each batch whole, and only a failure calls back into Python.
        "linger.ms": 100,
        "delivery.report.only.error": True,
        "on_delivery": fail,
    }
)
consumer.subscribe([topic])
gc.freeze()
gc.set_threshold(100_000)
while True:
    messages = [message for message in consumer.consume(2000, 0.01) if not message.error()]
    if not messages:
        continue
    sources = [
        {"topic": topic, "partition": it.partition(), "offset": it.offset()} for it in messages
    ]
    verdicts = model.verdicts([message.value() for message in messages], sources)
    for message, verdict in zip(messages, verdicts, strict=True):
        producer.produce(output, verdict, message.key(), timestamp=message.timestamp()[1])
    producer.flush()
    consumer.commit(asynchronous=True)
