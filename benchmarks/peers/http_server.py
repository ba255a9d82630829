"""A small aiohttp server around fastText: `http_server.py PORT MODEL`."""

import sys

import orjson
import uvloop
from aiohttp import web
from models import FastText, clean


class Texts(FastText):
    """Takes bare texts, so that the peer pays for no JSON but the request's."""

    def answer(self, texts):
        found = zip(*self._model.predict([clean(text) for text in texts], k=-1), strict=True)
        return [
            self._verdict({"id": str(at)}, labels, scores, {"index": at})
            for at, (labels, scores) in enumerate(found)
        ]


port, model = int(sys.argv[1]), Texts(sys.argv[2])


async def classify(request):
    asked = orjson.loads(await request.read())
    if "text" in asked:
        [body] = model.answer([asked["text"]])
    else:
        body = b'{"verdicts":[%b]}' % b",".join(model.answer(asked["texts"]))
    return web.Response(body=body, content_type="application/json")


app = web.Application(client_max_size=32 << 20)
app.router.add_post("/classify", classify)
web.run_app(
    app, host="127.0.0.1", port=port, access_log=None, print=None, loop=uvloop.new_event_loop()
)
