"""A verdict, as Python's users get it."""

from dataclasses import dataclass

from streamjury.ensemble.evidence import Evidence


class _LateScores:
    """A dictionary costs more than the rest of a verdict, so it is made when it is first read."""

    __slots__ = ("_labels", "_scores")
    _labels: tuple[str, ...]
    _scores: dict[str, float] | bytes  # or a double for each label

    def _get(self) -> dict[str, float]:
        if isinstance(scores := self._scores, bytes):
            self._scores = scores = dict(zip(self._labels, memoryview(scores).cast("d")))  # noqa: B905
        return scores

    def _set(self, scores: dict[str, float]) -> None:
        self._scores = scores


@dataclass(slots=True)
class Verdict(_LateScores):
    label: str
    confidence: float
    scores: dict[str, float]
    uncertain: bool = False
    members: dict[str, str] | None = None
    evidence: list[Evidence] | None = None
    format: str | None = None
    truncated: bool = False


# Set here, as a property in the class's body would be taken for the field's default.
Verdict.scores = property(_LateScores._get, _LateScores._set)  # type: ignore[assignment, misc]
