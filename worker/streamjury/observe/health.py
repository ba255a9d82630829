"""Whether a pipeline is in touch with Kafka, and whether it is getting anywhere."""

from time import monotonic
from typing import Literal

Check = Literal["healthz", "readyz"]
OK = "ok"


class Health:
    def __init__(self, stall_seconds: float) -> None:
        self._stall_seconds = stall_seconds
        self._progressed = monotonic()
        self.ready = False

    def progress(self) -> None:
        """A batch was delivered, or the broker has confirmed that nothing is waiting."""
        self._progressed = monotonic()

    @property
    def seconds_since_progress(self) -> float:
        return monotonic() - self._progressed

    @property
    def stalled(self) -> bool:
        return self.seconds_since_progress > self._stall_seconds

    def state(self, check: Check) -> str:
        if check == "healthz":
            return "stalled" if self.stalled else OK
        return OK if self.ready else "waiting"
