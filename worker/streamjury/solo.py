"""One text's verdict from one call of a kernel.

Handing arrays from kernel to kernel through Python would cost three times their work. This kernel
is compiled for each set of members, when a model is first given a single text.
"""

from typing import Any

import numpy as np
from numba import extending, literal_unroll

from streamjury.ensemble.calibration import softmax
from streamjury.ensemble.combiners import Stacking
from streamjury.ensemble.doubt import Doubt, doubted, known_shares
from streamjury.ensemble.jury import Jury
from streamjury.kernels import Array, kernel
from streamjury.members import MEMBERS
from streamjury.members.member import Compiled
from streamjury.members.tables import dense
from streamjury.text.texts import settled_characters, unsettled
from streamjury.text.tokeniser import Tokeniser, tokenise
from streamjury.text.tokens import Tokens
from streamjury.verdict import Verdict
from streamjury.verdicts import rounded


class Solo:
    def __init__(self, labels: list[str], tokeniser: Tokeniser, jury: Jury, doubt: Doubt) -> None:
        members = tuple(name in MEMBERS and it.compiled for name, it in jury.members.items())
        combiner = jury.first.combiner
        self._labels, self._arguments = labels, None
        if isinstance(combiner, Stacking) and not jury.cascade and all(members):
            stack = *combiner.layer, float(combiner.parts.settings["temperature"])
            self._arguments = settled_characters(), tokeniser.tables, members, stack, doubt.floors

    def __call__(self, text: str) -> Verdict | None:
        """None for a model that is more than a stack of kernels, or a text to be normalised."""
        if self._arguments is None:
            return None
        found = _judge(bytearray(text, "utf-8", "surrogatepass"), *self._arguments)
        if found is None:
            return None
        best, shown, uncertain = found
        label, scores = self._labels[best], dict(zip(self._labels, shown.tolist()))  # noqa: B905
        return Verdict(label, scores[label], scores, uncertain)


@kernel
def _judge(
    text: bytearray, settled: Array, tables: Any, members: Any, stack: Any, floors: Any
) -> tuple[int, Array, bool] | None:
    buffer, spans = np.frombuffer(text, np.uint8), np.zeros((1, 2), np.int64)
    spans[0, 1] = len(text)
    if unsettled(buffer, spans, settled) is not None:
        return None
    tokens, (weights, bias, temperature) = Tokens(*tokenise(buffer, spans, *tables)), stack
    scores, at = np.empty((1, len(weights)), np.float32), 0
    for member in literal_unroll(members):
        for score in _score(member, tokens)[0]:
            scores[0, at], at = score, at + 1
    probabilities = softmax(dense(scores, weights, bias), temperature)
    known = known_shares(tokens.rows, tokens.kinds, tokens.bounds)
    best, shown = rounded(probabilities)
    return best[0], shown[0], doubted(known, scores, probabilities, *floors)[0]


def _score(member: Compiled, tokens: Tokens) -> Array:
    return member.score(tokens)


@extending.overload(_score, inline="always", strict=False)
def _score_in_a_kernel(member: Any, tokens: Any) -> Any:
    """numba knows a named tuple's fields, but not its methods."""
    method = member.instance_class.score
    return lambda member, tokens: method(member, tokens)
