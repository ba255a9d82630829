"""How every comparison is printed."""

from collections.abc import Iterable
from statistics import median


def spread(numerators: Iterable[float], denominators: Iterable[float]) -> str:
    """The ratios of the rounds: their median, and the least to the most."""
    ratios = [above / below for above, below in zip(numerators, denominators, strict=True)]
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_head(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|")
