"""Tell of each new reason for a dead letter, and be loud when most messages end as one."""

import logging
from collections import Counter

from streamjury.observe.metrics import Meter
from streamjury.settings import Pipeline

log = logging.getLogger(__name__)

# A message counts for this much less with each later one, so about the last hundred matter.
FADE = 0.99
FEWEST = 5
BEGINS, ENDS = 0.5, 0.25

_MAPPING = "that fields.text names the field that holds the text"
_FORMAT = "that the input holds what this kind of pipeline reads, and whether it is Avro"
_LIMITS = "the pipeline's limits, and max.message.bytes of its topics"
_ROOTS = "the pipeline's roots, and the references that the producer sends"
ADVICE = {
    **dict.fromkeys(("no_text", "empty"), _MAPPING),
    **dict.fromkeys(("bad_encoding", "corrupt", "unknown_format"), _FORMAT),
    **dict.fromkeys(("too_large", "too_deep", "too_many_pages"), _LIMITS),
    **dict.fromkeys(("timeout", "out_of_memory"), "the pipeline's limits, and the machine's load"),
    **dict.fromkeys(("forbidden_reference", "missing_reference"), _ROOTS),
}


class Flood:
    def __init__(self, pipeline: Pipeline, meter: Meter) -> None:
        self._pipeline, self._meter = pipeline, meter
        self._recent = 0.0
        self._dead: dict[str, float] = {}
        self._flooding = False

    def count(self, verdicts: int, reasons: Counter[str]) -> None:
        name, topic = self._pipeline.name, self._pipeline.dead_letters
        for reason in reasons.keys() - self._dead.keys():
            log.warning("%s: the first dead letter for the reason %s is in %s", name, reason, topic)
        if not (count := verdicts + reasons.total()):
            return
        fade = FADE**count
        weight = (1 - fade) / (1 - FADE)
        self._recent = self._recent * fade + weight
        for reason in self._dead.keys() | reasons.keys():
            self._dead[reason] = self._dead.get(reason, 0) * fade + weight * reasons[reason] / count
        dead = sum(self._dead.values())
        if self._flooding and dead < ENDS * self._recent:
            self._set(flooding=False)
            log.info("%s: the flood of dead letters is over", name)
        elif not self._flooding and dead > BEGINS * self._recent and round(dead) >= FEWEST:
            self._set(flooding=True)
            self._warn(max(self._dead, key=self._dead.__getitem__), dead / self._recent)

    def _set(self, *, flooding: bool) -> None:
        self._flooding = flooding
        self._meter.flood(flooding)

    def _warn(self, reason: str, share: float) -> None:
        log.error(
            "%s: a flood of dead letters: %d%% of recent messages, mostly for the reason %s. "
            "Check %s. `streamjury dead-letters list` shows examples, and `replay` brings them "
            "back once it is mended.",
            self._pipeline.name,
            round(100 * share),
            reason,
            ADVICE.get(reason, "what the producer sends"),
        )
