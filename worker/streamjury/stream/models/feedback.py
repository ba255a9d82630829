"""Live accuracy, from the corrections on a pipeline's feedback topic."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable

from streamjury.errors import StreamjuryError
from streamjury.intake.corrections import Correction, read_correction
from streamjury.observe.model_meter import ModelMeter, Outcome
from streamjury.settings import Pipeline, Settings
from streamjury.stream.chores.verdicts import by_id
from streamjury.stream.client.consumers import membership, open_consumer
from streamjury.stream.models.live import LiveModels
from streamjury.stream.waiting import first_of

log = logging.getLogger(__name__)

PAUSE_SECONDS = 10.0
REMEMBERED = 20_000
VERDICTS_SEARCHED = 100_000


class Feedback:
    """Workers share the topic in a group of its own. No fault here stops the labelling."""

    def __init__(
        self, settings: Settings, pipeline: Pipeline, models: LiveModels, meter: ModelMeter
    ) -> None:
        self._settings, self._pipeline = settings, pipeline
        self._models, self._meter = models, meter
        self._seen: OrderedDict[int, None] = OrderedDict()
        self._bare: list[Correction] = []  # they name their verdict by its id alone
        self._has_warned = False
        meter.expect_feedback()

    async def keep_counting(self) -> None:
        await first_of(self._repeat(self._consume), self._repeat(self._look_up))

    async def _repeat(self, job: Callable[[], Awaitable[None]]) -> None:
        while True:
            try:
                await job()
            except Exception as error:
                # Another's words may quote a message.
                why = error if isinstance(error, StreamjuryError) else type(error).__name__
                log.warning("%s: feedback is put off. %s", self._pipeline.name, why)
            await asyncio.sleep(PAUSE_SECONDS)

    async def _consume(self) -> None:
        """Commits come first, so a crash may miss corrections but never counts one twice."""
        topic = str(self._pipeline.feedback)
        group = membership(self._settings, f"{self._pipeline.group}.feedback")
        async with open_consumer(self._settings, topic, **group) as consumer:
            consumer.subscribe([topic])
            while True:
                for [run] in (await consumer.getmany(timeout_ms=5000, max_records=1)).values():
                    await consumer.commit({run.partition: run.end})
                    for record in run.records:
                        if record.value is not None:
                            await self._take(record.value, run.partition.partition, record.offset)

    async def _take(self, value: bytes, partition: int, offset: int) -> None:
        try:
            correction = read_correction(value)
            if correction.text or correction.predicted or len(self._bare) >= REMEMBERED:
                self._meter.feedback(await asyncio.to_thread(self._compare, correction))
            else:
                self._bare.append(correction)
        except StreamjuryError as error:
            self._meter.feedback("invalid")
            if not self._has_warned:
                self._has_warned = True
                place = f"{self._pipeline.feedback}:{partition}:{offset}"
                why = getattr(error, "reason", error)  # a refusal's detail may quote the text
                name = self._pipeline.name
                log.warning("%s: the first invalid correction is at %s: %s", name, place, why)

    async def _look_up(self) -> None:
        """One read of the output serves all that have gathered, as the worker keeps no verdicts."""
        if bare := self._bare[:]:
            ids = {correction.id for correction in bare}
            verdicts = await by_id(self._settings, self._pipeline, ids, VERDICTS_SEARCHED)
            del self._bare[: len(bare)]
            for correction in bare:
                predicted = verdicts[correction.id].label if correction.id in verdicts else None
                self._meter.feedback(self._compare(correction._replace(predicted=predicted)))

    def _compare(self, correction: Correction) -> Outcome:
        router = self._models.router
        known = [label for live in router.models for label in live.labels]
        label = _spelled(correction.label, known)
        if label not in known or not (correction.text or correction.predicted):
            return "unmatched"
        if correction.id and self._is_repeated(correction):
            return "repeated"
        model = router.languages.get(correction.lang or "", router.default)
        predicted = correction.predicted or model.classify([correction.text or ""])[0].label
        return "right" if _spelled(predicted, known) == label else "wrong"

    def _is_repeated(self, correction: Correction) -> bool:
        """A sheet is often sent again once more of it is labelled."""
        if (mark := hash(correction)) in self._seen:
            return True
        self._seen[mark] = None
        if len(self._seen) > REMEMBERED:
            self._seen.popitem(last=False)
        return False


def _spelled(label: str, known: list[str]) -> str:
    spellings = {it.casefold(): it for it in known}
    return label if label in known else spellings.get(label.casefold(), label)
