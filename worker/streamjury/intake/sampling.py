"""Takes a fair sample of a document that is too long to read whole."""

from collections.abc import Iterator

_WINDOW = 2_000
_LONGEST_WORD = 100


def sample(text: str, limit: int) -> str:
    """At most `limit` characters, in evenly spaced windows from the first word to the last."""
    if len(text) <= limit:
        return text
    count = max(limit // _WINDOW, 2)
    width = max(limit // count - 1, 0)
    starts = (window * (len(text) - width) // (count - 1) for window in range(count))
    return "\n".join(_whole_words(text, start, start + width) for start in starts)


def spread(count: int) -> Iterator[int]:
    """Every index below `count`, in such an order that the first few cover the range evenly."""
    bits = (count - 1).bit_length()
    reversed_bits = (int(f"{turn:0{bits}b}"[::-1], 2) for turn in range(1 << bits))
    return iter(dict.fromkeys(place * count >> bits for place in reversed_bits) if count else ())


def _whole_words(text: str, start: int, end: int) -> str:
    reach = min(_LONGEST_WORD, (end - start) // 2)
    if start > 0:
        start = max(start, text.find(" ", start, start + reach) + 1)
    if end < len(text) and (space := text.rfind(" ", end - reach, end)) >= 0:
        end = space
    return text[start:end]
