"""What the demo shows: a live view on a terminal, and a line for each verdict elsewhere."""

from collections import Counter, defaultdict, deque
from time import monotonic
from typing import Any

from rich.bar import Bar
from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from streamjury.observe.terminal import one_line

COLOURS = {"P": "green", "N": "red", "NEU": "yellow"}
ROWS = 6
RATE_SECONDS = 5


class View:
    def __init__(self, console: Console, address: str) -> None:
        self._console, self._address = console, address
        self._latest: dict[str, deque[tuple[str, float, str]]] = defaultdict(
            lambda: deque(maxlen=ROWS)
        )
        self._shares: dict[str, Counter[str]] = defaultdict(Counter)
        self._history: deque[tuple[float, int]] = deque()
        self.answered = 0

    def add(self, pipeline: str, caption: str, answer: dict[str, Any]) -> None:
        label = one_line(answer.get("label") or f"dead letter: {answer['reason']}")
        row = (label, answer.get("confidence", 0.0), one_line(caption))
        self._latest[pipeline].append(row)
        self._shares[pipeline][label] += 1
        self.answered += 1
        if not self._console.is_terminal:
            line = "{:<9}  {:<6} {:.2f}  {}".format(pipeline, *row)
            encoding = self._console.encoding
            print(line.encode(encoding, "replace").decode(encoding), flush=True)

    def summary(self) -> str:
        shares = "; ".join(
            f"{pipeline}: " + ", ".join(f"{label} {n:,}" for label, n in counts.most_common())
            for pipeline, counts in sorted(self._shares.items(), reverse=True)
        )
        return f"Answered {self.answered:,} messages. {shares}".strip()

    def render(self) -> RenderableType:
        status = f"{self.answered:,} answered, {self._rate():,.0f} a second"
        return Group(
            Text(status if self.answered else "Joining the consumer group…", style="bold"),
            *(self._panel(pipeline) for pipeline in sorted(self._latest, reverse=True)),
            Text.assemble(
                "Try a text of your own at ",
                (f"{self._address}/", "bold underline"),
                ("    Ctrl-C ends the demo", "dim"),
            ),
        )

    def _panel(self, pipeline: str) -> Panel:
        verdicts = Table.grid(padding=(0, 1), expand=True)
        verdicts.add_column(width=6, no_wrap=True)
        verdicts.add_column(width=4)
        verdicts.add_column(ratio=1, no_wrap=True)
        for label, confidence, caption in self._latest[pipeline]:
            verdicts.add_row(Text(label, _colour(label)), f"{confidence:.2f}", Text(caption))
        shares, counts = Table.grid(padding=(0, 1)), self._shares[pipeline]
        for label, count in counts.most_common(ROWS):
            bar = Bar(counts.total(), 0, count, width=10, color=_colour(label))
            shares.add_row(Text(label), bar, f"{count / counts.total():4.0%}")
        both = Table.grid(padding=(0, 3), expand=True)
        both.add_column(ratio=1)
        both.add_row(verdicts, shares)
        return Panel(both, title=pipeline, title_align="left")

    def _rate(self) -> float:
        now, history = monotonic(), self._history
        history.append((now, self.answered))
        while now - history[0][0] > RATE_SECONDS:
            history.popleft()
        then, before = history[0]
        return (self.answered - before) / (now - then) if now > then else 0.0


def _colour(label: str) -> str:
    return COLOURS.get(label, "cyan")
