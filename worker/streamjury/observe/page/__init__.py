"""The page: its files, and the figures that it asks for each second."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import Any

from aiohttp import web
from prometheus_client import Metric
from prometheus_client.samples import Sample

from streamjury.observe.health import OK

FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
    "/icon.svg": ("icon.svg", "image/svg+xml"),
}


async def file(request: web.Request) -> web.Response:
    name, content_type = FILES[request.path]
    body = (files(__name__) / name).read_bytes()
    return web.Response(body=body, content_type=content_type, charset="utf-8")


def status(
    healthy: Mapping[str, str], ready: Mapping[str, str], metrics: Iterable[Metric]
) -> list[dict[str, Any]]:
    """Each pipeline's figures, over all partitions and workers."""
    series: dict[str | None, dict[str, list[Sample]]] = defaultdict(lambda: defaultdict(list))
    for family in metrics:
        for sample in family.samples:
            name = sample.name.removeprefix("streamjury_")
            series[sample.labels.get("pipeline")][name].append(sample)
    return [
        {"pipeline": name, "state": ready[name] if state == OK else state} | _figures(series[name])
        for name, state in healthy.items()
    ]


def _figures(series: Mapping[str, list[Sample]]) -> dict[str, Any]:
    return {
        "models": [model for model, used in _sums(series["model_info"], "model").items() if used],
        "messages": _sums(series["messages_total"], "outcome"),
        "labels": _sums(series["verdicts_total"], "label"),
        "lag_messages": sum(int(sample.value) for sample in series["lag_messages"]),
        "lag_seconds": max((sample.value for sample in series["lag_seconds"]), default=0),
    }


def _sums(samples: Iterable[Sample], by: str) -> Counter[str]:
    sums: Counter[str] = Counter()
    for sample in samples:
        sums[sample.labels[by]] += int(sample.value)
    return sums
