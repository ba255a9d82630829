"""The outline of plain XML, as `xml_text` writes it. Whether it is well-formed is for lxml to say.

Plain is one balanced element in UTF-8, with no DTD, comment, CDATA or HTML inside.
"""

from streamjury.intake.formats import ONLY_HTML_ROOTS
from streamjury.intake.skimming.names import name_key, write_name
from streamjury.intake.skimming.utf8 import REFUSED, has_ink, write_character
from streamjury.kernels import Array, inlined, item, step
from streamjury.packed import as_buffer, copy
from streamjury.text.scanning import find_byte

_OPEN, _CLOSE, _SLASH, _SPACE = b"<>/ "
# After `<`, a zero is UTF-16 or UTF-32 with no byte order mark.
_NO_NAME = tuple(b"!?\0")
_XMLNS, _XML_ID = (as_buffer([it]) for it in (b"xmlns", b"xml:id"))
_HTML_ROOTS = tuple(int.from_bytes(name.encode()) for name in ("html", *ONLY_HTML_ROOTS))
DECLARATIONS = [
    f'<?xml version="1.0"{encoding}{standalone}{space}?>'.replace('"', quote)
    for encoding in (' encoding="UTF-8"', ' encoding="utf-8"', "")
    for standalone in ("", ' standalone="yes"', ' standalone="no"')
    for space in ("", " ")
    for quote in "\"'"
]


@step
def xml_outline(
    xml: Array, at: int, end: int, declarations: Array, tags: Array, out: Array, place: int
) -> int:
    """Where the outline ends in `out`. `tags` has a row for each level that may be open."""
    at, level, has_values = _past_declaration(xml, at, end, declarations), 0, False
    if at == end or xml[at] != _OPEN or _may_be_html(xml, at + 1, end):
        return REFUSED
    while at < end - 1 and place != REFUSED:
        if item(xml, at) != _OPEN:
            start, stop = place, find_byte(xml, _OPEN, at, end)
            at, place = stop, _write_text(xml, at, stop, out, place)
            has_values = has_values or has_ink(out, start, place)
            continue
        close, closing = _tag_end(xml, at, end), xml[at + 1] == _SLASH
        if close == end or xml[at + 1] in _NO_NAME or level == (0 if closing else len(tags)):
            return REFUSED
        if not closing:
            place, after = _write_local_name(xml, at + 1, close, out, place)
            tags[level, 0], tags[level, 1], level = after, close, level + 1
        if (closing or xml[close - 1] == _SLASH) and place != REFUSED:
            level -= 1
            place = _write_attributes(xml, tags[level, 0], tags[level, 1], out, place)
        at = close + 1
        if not level:
            return place if has_values and _past_space(xml, at, end) == end else REFUSED
    return REFUSED


@inlined
def _past_declaration(xml: Array, at: int, end: int, declarations: Array) -> int:
    """If it has one of those, whose keys are given."""
    after = min(find_byte(xml, _CLOSE, at, end) + 1, end)
    key = name_key(xml, at, after)
    for known in declarations:
        if known == key:
            return _past_space(xml, after, end)
    return at


@inlined
def _may_be_html(xml: Array, at: int, end: int) -> bool:
    name = 0
    while at < end and ord("0") <= xml[at] <= ord("z") and xml[at] != _CLOSE:
        name, at = name << 8 | xml[at] | 0x20, at + 1
    return name in _HTML_ROOTS


@inlined
def _past_space(xml: Array, at: int, end: int) -> int:
    while at < end and xml[at] <= _SPACE:
        at += 1
    return at


@inlined
def _tag_end(xml: Array, at: int, end: int) -> int:
    while at < end and xml[at] != _CLOSE:
        at = (find_byte(xml, xml[at], at + 1, end) if _is_quote(xml[at]) else at) + 1
    return min(at, end)


@step
def _write_local_name(xml: Array, at: int, end: int, out: Array, place: int) -> tuple[int, int]:
    """Gives the places after it, in `out` and in `xml`."""
    start = at
    while at < end and xml[at] > _SPACE and xml[at] != _SLASH and xml[at] != ord("="):
        start, at = at + 1 if xml[at] == ord(":") else start, at + 1
    return write_name(out, place, copy(xml, start, at, out, place + 1)), at


@step
def _write_attributes(xml: Array, at: int, end: int, out: Array, place: int) -> int:
    while place != REFUSED:
        quote = at = _past_space(xml, at, end)
        while quote < end and not _is_quote(xml[quote]):
            quote += 1
        if quote == end:
            break
        stop = find_byte(xml, xml[quote], quote + 1, end)
        if _holds(xml, at, quote, _XML_ID):
            return REFUSED  # its value is checked only when a tree is built
        if not _holds(xml, at, quote, _XMLNS):
            place = _write_local_name(xml, at, quote, out, place)[0]
            place = REFUSED if place == REFUSED else _write_text(xml, quote + 1, stop, out, place)
        elif xml[at] != ord("x") or xml[at + 5] not in (ord(":"), ord("=")):
            return REFUSED
        at = min(stop + 1, end)
    return place


@step
def _write_text(xml: Array, at: int, end: int, out: Array, place: int) -> int:
    at, start = _past_space(xml, at, end), place
    while at < end:
        stop = find_byte(xml, ord("&"), at, end)
        place = copy(xml, at, stop, out, place)
        if stop == end:
            break
        at = find_byte(xml, ord(";"), stop, end) + 1
        point = _referred(xml, stop + 1, at - 1) if stop + 3 < at <= end else REFUSED
        # After `<`, a space or a digit is a comparison. Anything else may be HTML.
        is_markup = point == _OPEN and at < end and not (xml[at] == _SPACE or 48 <= xml[at] <= 61)
        if point == REFUSED or is_markup:
            return REFUSED
        place = write_character(point, out, place)
    if place > start:
        out[place], place = _SPACE, place + 1
    return place


@inlined
def _referred(xml: Array, at: int, end: int) -> int:
    """With no DTD, lxml accepts only XML's own five names, so two letters tell them apart."""
    if xml[at] != ord("#"):
        first, ampersand = xml[at], xml[at + 1] == ord("m")
        if first == ord("a"):
            return ord("&") if ampersand else ord("'")
        return _OPEN if first == ord("l") else _CLOSE if first == ord("g") else ord('"')
    base, point = 16 if xml[at + 1] == ord("x") else 10, 0
    for place in range(at + 1 + (base == 16), end):
        point = point * base + (xml[place] & 15) + 9 * (xml[place] > ord("9"))
    return point if end - at <= 8 and point <= 0x10FFFF else REFUSED


@inlined
def _holds(xml: Array, at: int, end: int, word: Array) -> bool:
    """In any case."""
    place = 0
    while place < len(word) and at + place < end and xml[at + place] | 0x20 == word[place]:
        place += 1
    return place == len(word)


@inlined
def _is_quote(byte: int) -> bool:
    return byte == ord('"') or byte == ord("'")
