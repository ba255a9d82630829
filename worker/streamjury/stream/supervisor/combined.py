"""Several workers as one, over HTTP."""

import asyncio
import json
from collections.abc import Container, Iterator

from aiohttp import ClientSession, web
from prometheus_client import Metric, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.parser import text_string_to_metric_families

from streamjury.observe.classify.allowance import Allowance
from streamjury.observe.classify.question import BODY_BYTES, message_bytes
from streamjury.observe.health import OK, Check
from streamjury.observe.replies import try_again
from streamjury.settings import Settings
from streamjury.stream.supervisor.child import Child
from streamjury.stream.supervisor.link import Link


class Combined:
    def __init__(self, settings: Settings, children: list[Child], session: ClientSession) -> None:
        self._settings, self._children = settings, children
        self._links = {child.name: Link(child, session) for child in children}
        self._process = ProcessCollector(registry=None)
        self._allowance = Allowance(settings.requests_per_second)

    async def metrics(self) -> list[Metric]:
        pages = await self._get_all("/metrics")
        found = {worker: text_string_to_metric_families(page) for worker, page in pages.items()}
        merged: dict[str, Metric] = {}
        for worker, families in (found | {"supervisor": self._process.collect()}).items():
            for family in families:
                empty = Metric(family.name, family.documentation, family.type)
                merged.setdefault(family.name, empty).samples += (
                    it._replace(labels=it.labels | {"worker": worker}) for it in family.samples
                )
        return [*merged.values(), *self._own_metrics(pages)]

    async def states(self, check: Check) -> dict[str, str]:
        """Each pipeline's worst. A worker that is silent, as in a restart, makes no progress."""
        answers = await self._get_all(f"/{check}")
        states = dict.fromkeys(self._settings.pipelines, OK)
        if check == "readyz" and len(answers) < len(self._links):
            return dict.fromkeys(states, "waiting")
        silence = max(link.silent_seconds for link in self._links.values())
        if check == "healthz" and silence > self._settings.stall_seconds:
            return dict.fromkeys(states, "stalled")
        for answer in answers.values():
            states |= {name: state for name, state in json.loads(answer).items() if state != OK}
        return states

    async def classify(self, request: web.Request) -> web.StreamResponse:
        """The least busy worker answers. Labelling changes nothing, so another may try after it."""
        pipeline = self._settings.pipelines.get(request.match_info.get("pipeline", ""))
        limit = message_bytes(pipeline.kind, pipeline.limits) if pipeline else BODY_BYTES
        async with self._allowance.body(request, limit) as body:
            for link in sorted(self._links.values(), key=Link.busyness):
                if (reply := await link.post(request.rel_url.raw_path_qs, body)) is not None:
                    return reply
        raise try_again(503, "unavailable", "No worker is up.")

    async def _get_all(self, path: str) -> dict[str, str]:
        pages = await asyncio.gather(*(link.get(path) for link in self._links.values()))
        return {worker: page for worker, page in zip(self._links, pages, strict=True) if page}

    def _own_metrics(self, answered: Container[str]) -> Iterator[Metric]:
        up = GaugeMetricFamily("streamjury_worker_up", "1 if it answered.", labels=["worker"])
        restarts = CounterMetricFamily(
            "streamjury_worker_restarts", "Times it was started again.", labels=["worker"]
        )
        for child in self._children:
            up.add_metric([child.name], child.name in answered)
            restarts.add_metric([child.name], child.restarts)
        yield from (up, restarts)
