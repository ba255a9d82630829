"""How every comparison is printed."""

from collections.abc import Iterable
from statistics import median


def spread(numerators: Iterable[float], denominators: Iterable[float]) -> str:
    """The ratios of the rounds: their median, and the least to the most."""
    ratios = [above / below for above, below in zip(numerators, denominators, strict=True)]
    digits = ".2f" if median(ratios) >= 0.1 else "#.2g"
    return f"{median(ratios):{digits}} ({min(ratios):{digits}} to {max(ratios):{digits}})"


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_head(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|")
