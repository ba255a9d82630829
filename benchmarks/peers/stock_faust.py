"""Stock Faust: an agent that applies fastText to each message and sends the result."""

import asyncio
import sys

import faust
import uvloop
from models import FastText

brokers, name, _, path = sys.argv[1:]
model = FastText(path)
loop = uvloop.new_event_loop()
asyncio.set_event_loop(loop)
app = faust.App(
    name,
    broker=f"kafka://{brokers}",
    key_serializer="raw",
    value_serializer="raw",
    web_enabled=False,
    topic_allow_declare=False,
    topic_disable_leader=True,
    producer_linger=0.005,
    cython_optimizations=True,
    loop=loop,
)
output = app.topic(f"{name}.labeled")


@app.agent(app.topic(f"{name}.raw"))
async def label(stream):
    async for event in stream.events():
        at = event.message
        source = {"topic": at.topic, "partition": at.partition, "offset": at.offset}
        verdict = model.verdict(event.value, source)
        await output.send(key=at.key, value=verdict, timestamp=at.timestamp)


faust.Worker(app, loop=loop, loglevel="error", quiet=True).execute_from_commandline()
