"""Live accuracy, from the corrections on a pipeline's feedback topic."""

import asyncio
import logging
from collections import OrderedDict

from streamjury.errors import StreamjuryError
from streamjury.intake.corrections import Correction, read_correction
from streamjury.observe.model_meter import ModelMeter, Outcome
from streamjury.settings import Pipeline, Settings
from streamjury.stream.client.connection import client_options, close, plain_errors
from streamjury.stream.client.fetching import RunConsumer
from streamjury.stream.models.live import LiveModels

log = logging.getLogger(__name__)

PAUSE_SECONDS = 5.0
REMEMBERED = 20_000


class Feedback:
    """Workers share the topic in a group of its own. No fault here stops the labelling."""

    def __init__(
        self, settings: Settings, pipeline: Pipeline, models: LiveModels, meter: ModelMeter
    ) -> None:
        self._settings, self._pipeline = settings, pipeline
        self._models, self._meter = models, meter
        self._seen: OrderedDict[int, None] = OrderedDict()
        self._has_warned = False
        meter.expect_feedback()

    async def keep_counting(self) -> None:
        while True:
            try:
                async with plain_errors(self._settings, f"read {self._pipeline.feedback}"):
                    await self._consume()
            except Exception as error:
                # Another's words may quote a message.
                why = error if isinstance(error, StreamjuryError) else type(error).__name__
                log.warning("%s: feedback is put off. %s", self._pipeline.name, why)
                await asyncio.sleep(PAUSE_SECONDS)

    async def _consume(self) -> None:
        """Commits come first, so a crash may miss corrections but never counts one twice."""
        session_ms = int(self._settings.session_seconds * 1000)
        consumer = RunConsumer(
            **client_options(self._settings),
            group_id=f"{self._pipeline.group}.feedback",
            auto_offset_reset="earliest",
            session_timeout_ms=session_ms,
            heartbeat_interval_ms=session_ms // 10,
        )
        try:
            await consumer.start()
            consumer.subscribe([self._pipeline.feedback])
            while True:
                for [run] in (await consumer.getmany(timeout_ms=5000, max_records=1)).values():
                    await consumer.commit({run.partition: run.end})
                    for record in run.records:
                        if record.value is not None:
                            place = run.partition.partition, record.offset
                            self._meter.feedback(
                                await asyncio.to_thread(self._outcome, record.value, *place)
                            )
        finally:
            await close(consumer.stop)

    def _outcome(self, value: bytes, partition: int, offset: int) -> Outcome:
        try:
            return self._compare(read_correction(value))
        except StreamjuryError as error:
            if not self._has_warned:
                self._has_warned = True
                place = f"{self._pipeline.feedback}:{partition}:{offset}"
                why = getattr(error, "reason", error)  # a refusal's detail may quote the text
                name = self._pipeline.name
                log.warning("%s: the first invalid correction is at %s: %s", name, place, why)
            return "invalid"

    def _compare(self, correction: Correction) -> Outcome:
        if correction.id and self._is_repeated(correction):
            return "repeated"
        router = self._models.router
        model = router.languages.get(correction.lang or "", router.default)
        known = [label for live in router.models for label in live.labels]
        spellings = {label.casefold(): label for label in known}
        label = correction.label
        if label not in known and not (label := spellings.get(label.casefold(), "")):
            return "unmatched"
        predicted = correction.predicted or model.classify([correction.text or ""])[0].label
        return "right" if predicted == label else "wrong"

    def _is_repeated(self, correction: Correction) -> bool:
        """A sheet is often sent again once more of it is labelled."""
        if (mark := hash(correction)) in self._seen:
            return True
        self._seen[mark] = None
        if len(self._seen) > REMEMBERED:
            self._seen.popitem(last=False)
        return False
