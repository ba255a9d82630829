"""Steps on UTF-8, for the kernels that skim messages."""

from streamjury.kernels import Array, inlined, item

# What a kernel gives for a message that it leaves to the parsers.
REFUSED = -1


@inlined
def write_character(point: int, target: Array, at: int) -> int:
    more = (point > 0x7F) + (point > 0x7FF) + (point > 0xFFFF)
    for place in range(at + more, at, -1):
        target[place], point = 0x80 | point & 0x3F, point >> 6
    target[at] = point | 0xFF80 >> more if more else point
    return at + more + 1


@inlined
def past_character(text: Array, at: int, end: int) -> int:
    """Where a character of several bytes ends, or REFUSED if it is not UTF-8."""
    lead = int(item(text, at))
    after = at + 2 + (lead >= 0xE0) + (lead >= 0xF0)
    if lead < 0xC2 or lead > 0xF4 or after > end:
        return REFUSED
    for place in range(at + 1, after):
        if item(text, place) & 0xC0 != 0x80:
            return REFUSED
    pair = lead << 8 | item(text, at + 1)
    # Written too long, half of an emoji, or past the last character.
    wrong = 0xE000 <= pair < 0xE0A0 or 0xEDA0 <= pair < 0xEE00 or 0xF000 <= pair < 0xF090
    return REFUSED if wrong or pair >= 0xF490 else after


@inlined
def is_ink(byte: int) -> bool:
    """Whether a character that starts with this byte is sure not to be white space."""
    return 0x20 < byte < 0x80 or (byte > 0xC2 and not 0xE1 <= byte <= 0xE3)


@inlined
def has_ink(text: Array, start: int, end: int) -> bool:
    while start < end and not is_ink(item(text, start)):
        start += 1
    return start < end
