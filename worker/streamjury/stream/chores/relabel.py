"""Label a pipeline's input again, beside its workers: it joins no group and commits nothing."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Any

from streamjury.errors import SettingsError
from streamjury.intake.mapping import named_language
from streamjury.intake.readings import Unavailable
from streamjury.model import load
from streamjury.observe.metrics import Meter, Metrics
from streamjury.outcomes import Labelled
from streamjury.router import DEFAULT_LANGUAGES
from streamjury.settings import Pipeline, Settings
from streamjury.stream.chores.snapshot import open_snapshot
from streamjury.stream.client.closing import close
from streamjury.stream.client.topics import prepare_topics
from streamjury.stream.delivery.outbox import Outbox
from streamjury.stream.labeller import Labeller
from streamjury.stream.waiting import pauses
from streamjury.stream.wire.batch import Batch

log = logging.getLogger(__name__)


def pipeline_for(live: Pipeline, model: str | None, output: str | None) -> Pipeline:
    """Old messages are not put up for review again, and are no trial for a shadow."""
    if output != live.output and output in live.topics:
        raise SettingsError(f"{live.name} has another use for {output}. Choose another --output.")
    changes = dict.fromkeys(("review", "feedback", "shadow")) | {"output": output or live.output}
    return live.model_copy(update=changes | (_models_with(live, model) if model else {}))


def _models_with(live: Pipeline, model: str) -> dict[str, Any]:
    """It takes the place of the model for its language, as a shadow would. The others stay."""
    languages = {named_language(tag): name for tag, name in live.languages.items()}
    if not live.model:
        languages = DEFAULT_LANGUAGES[live.kind] | languages
    if (lang := load(model).lang) in languages:
        return {"languages": languages | {lang: model}}
    return {"model": model, "languages": languages}


async def relabel(
    settings: Settings, pipeline: Pipeline, since: int | None, show: Callable[[int, int], None]
) -> Counter[str]:
    """Gives the count of each outcome. `show` is told how many offsets are done, of how many."""
    outcomes: Counter[str] = Counter()
    labeller = Labeller(settings, pipeline, Meter(Metrics([pipeline.name]), pipeline.name))
    outbox = Outbox(settings, pipeline)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(close, labeller.close)
        topic = await stack.enter_async_context(open_snapshot(settings, pipeline.input))
        if not topic.ends:
            raise SettingsError(f"There is no topic {pipeline.input}. Check the settings.")
        stack.push_async_callback(close, outbox.stop)
        await outbox.start(await prepare_topics(settings, pipeline))
        starts = await topic.offsets_at(since)
        done, total = 0, sum(topic.ends.values()) - sum(starts.values())
        async for run in topic.runs(starts):
            batch = Batch.of([run])
            tally = await outbox.deliver(batch, await _label(labeller, batch))
            outcomes.update(
                verdict=tally.labels.total(),
                dead_letter=tally.reasons.total(),
                notice=tally.notices.total(),
            )
            done += run.end - run.start
            show(done, total)
    return outcomes


async def _label(labeller: Labeller, batch: Batch) -> Labelled:
    waits = pauses()
    while True:
        try:
            return await labeller.attempt(batch)
        except Unavailable as error:
            log.warning("%s Trying again.", error)
            await asyncio.sleep(next(waits))
