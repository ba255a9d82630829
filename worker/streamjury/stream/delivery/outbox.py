"""Delivery: write a batch's outcomes, and return only when the broker has acknowledged them all."""

import logging
from collections.abc import Callable

from streamjury.outcomes import Labelled
from streamjury.settings import Pipeline, Settings
from streamjury.stream.client.permit import Permit
from streamjury.stream.client.producer import Producer, TooLarge
from streamjury.stream.delivery.mail import Tally, sort_mail
from streamjury.stream.wire.batch import Batch

log = logging.getLogger(__name__)


class Outbox:
    """At least once. Offsets are for the consumer to commit, afterwards.

    Kafka does not fence its producer, so a member of a group gives a `permit` for its writes.
    """

    def __init__(
        self, settings: Settings, pipeline: Pipeline, permit: Permit | None = None
    ) -> None:
        self._settings, self._pipeline, self._permit = settings, pipeline, permit
        self._producer: Producer | None = None

    async def start(self, limits: dict[str, int]) -> None:
        """`limits` gives the largest batch, in bytes, that each topic is thought to take."""
        self._limits = limits
        self._producer = Producer(self._settings)
        if self._permit:
            self._permit.impose_on(self._producer.client)
        await self._producer.open(limits)

    async def stop(self) -> None:
        if self._producer:
            await self._producer.discard()

    async def deliver(self, batch: Batch, labelled: Labelled) -> Tally:
        assert self._producer
        mail = sort_mail(self._pipeline, batch, labelled, self._limits)
        try:
            await self._producer.post(mail.letters, self._limits)
        except TooLarge as refusal:
            log.warning("%s: %s", self._pipeline.name, refusal)
            # A refused batch leaves a gap in the producer's sequence numbers.
            await self.stop()
            await self.start(self._limits)
            return await self.deliver(batch, labelled)
        return mail.tally

    def once_readable(self, then: Callable[[], None]) -> None:
        """Call this when readers can see all that has been delivered."""
        then()
