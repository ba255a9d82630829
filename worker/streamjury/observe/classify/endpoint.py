"""From a request to its reply."""

from collections.abc import Mapping

from aiohttp import web

from streamjury.intake.mapping import as_id
from streamjury.intake.readings import Refusal, Unavailable
from streamjury.observe.classify.allowance import Allowance
from streamjury.observe.classify.desk import Desk
from streamjury.observe.classify.question import BODY_BYTES, Options, read_options, read_question
from streamjury.observe.replies import Rejection, json_reply, try_again
from streamjury.outcomes import Outcome, as_json


class Endpoint:
    def __init__(self, desks: Mapping[str, Desk], requests_per_second: int) -> None:
        self._desks, self._allowance = desks, Allowance(requests_per_second)

    async def answer(self, request: web.Request) -> web.Response:
        try:
            return await (self._message if request.match_info else self._texts)(request)
        except Unavailable as error:
            raise try_again(503, "unavailable", str(error)) from None

    async def _texts(self, request: web.Request) -> web.Response:
        async with self._allowance.body(request, BODY_BYTES) as body:
            asked = read_question(bytes(body), request.query)
            desk, explain = self._choose(asked)
            with self._allowance.texts(len(asked.batch)):
                outcomes = await desk.label_texts(asked.batch, as_id(asked.id), asked.lang, explain)
        if asked.texts is None:
            return _reply_with_one(outcomes[0])
        lines = (as_json(outcome, {"index": place}) for place, outcome in enumerate(outcomes))
        return json_reply(b'{"verdicts":[%b]}' % b",".join(lines))

    async def _message(self, request: web.Request) -> web.Response:
        desk, explain = self._choose(read_options({**request.query, **request.match_info}))
        async with self._allowance.body(request, desk.message_bytes) as body:
            outcome = await desk.label_message(bytes(body), explain)
        return _reply_with_one(outcome)

    def _choose(self, options: Options) -> tuple[Desk, bool]:
        name = options.pipeline or next(iter(self._desks))
        if name not in self._desks:
            detail = f"There is no pipeline {name!r:.60}. Choose from: {', '.join(self._desks)}."
            raise Rejection(404, "unknown_pipeline", detail)
        desk = self._desks[name]
        return desk, desk.explains if options.explain is None else options.explain


def _reply_with_one(outcome: Outcome) -> web.Response:
    return json_reply(as_json(outcome, {"index": 0}), 422 if isinstance(outcome, Refusal) else 200)
