"""The text of a Mastodon status, as `html_text` reads the little HTML that Mastodon itself writes.

That is paragraphs, which hold text, breaks, links and spans. Any other HTML is REFUSED.
"""

from html import unescape

import numpy as np

from streamjury.intake.skimming import json_tape as tapes
from streamjury.intake.skimming.shapes import TEXTS
from streamjury.intake.skimming.tweet_parts import Tweet
from streamjury.intake.skimming.utf8 import REFUSED, is_ink
from streamjury.kernels import Array, inlined, item, step
from streamjury.packed import Packed
from streamjury.text.scanning import find_byte

_SPACE, _LINE = b" \n"
# What is not a byte of the text. An `_INLINE` tag goes on with its attributes.
_OPEN, _CLOSE, _BREAK, _INLINE, _NOTHING = range(256, 261)
_ENTITIES = "&amp;", "&lt;", "&gt;", "&quot;", "&#34;", "&apos;", "&#39;", "&#x27;"
_MEANINGS = {
    **{"<p>": _OPEN, "</p>": _CLOSE, "<br>": _BREAK, "<br />": _BREAK, "<br/>": _BREAK},
    **{"<a": _INLINE, "<span": _INLINE, "</a>": _NOTHING, "</span>": _NOTHING},
    **{entity: ord(unescape(entity)) for entity in _ENTITIES},
    **dict.fromkeys(filter(str.isspace, map(chr, range(0x3001))), _SPACE),
}
_WORDS, _SPANS = Packed.of(word.encode() for word in _MEANINGS).arrays
_CODES = np.array([*_MEANINGS.values()])
_MAY_OPEN_A_WORD = np.isin(np.arange(256), _WORDS[_SPANS[:, 0]]) & (np.arange(256) != _SPACE)


@step
def write_status(tweet: Tweet, out: Array, at: int) -> int:
    """Its warning, if it has one, and then its content on the next line."""
    json, tape, found, shape = tweet
    for part in range(4):
        if tape[found[shape[TEXTS, part]], 0] != tapes.STRING:
            return REFUSED
    warning, content, boosted = found[shape[TEXTS, 0]], found[shape[TEXTS, 1]], shape[TEXTS, 4]
    if found[boosted] and tape[found[boosted], 0] != tapes.NULL:
        return REFUSED
    start = tapes.unescape(json, tape[warning, 2], tape[warning, 3], out, at)
    if start > at:
        if not is_ink(out[at]):
            return REFUSED
        out[start], start = _LINE, start + 1
    end = tapes.unescape(json, tape[content, 2], tape[content, 3], out, start)
    end = _without_tags(out, start, end)
    return end if end > start else REFUSED


@step
def _without_tags(text: Array, at: int, end: int) -> int:
    """Works in place, and gives the new end."""
    start = out = at
    inside, gap = False, 0
    while at < end:
        code, at = _next(text, at, end)
        if at == REFUSED or inside == (code == _OPEN):
            return REFUSED
        inside = code != _CLOSE
        if code == _SPACE:
            gap = gap or _SPACE
        elif code < _OPEN:
            if gap and out > start:
                text[out], out = gap, out + 1
            text[out], out, gap = code, out + 1, 0
        elif code <= _BREAK:
            gap = _LINE
    return out


@inlined
def _next(html: Array, at: int, end: int) -> tuple[int, int]:
    """What starts here, and where it ends."""
    byte = int(item(html, at))
    if _MAY_OPEN_A_WORD[byte]:
        for word, code in enumerate(_CODES):
            after = tapes.past_word(html, at, end, _WORDS[_SPANS[word, 0] : _SPANS[word, 1]])
            if after != REFUSED:
                return code, _past_attributes(html, after, end) if code == _INLINE else after
    return byte, REFUSED if byte == ord("<") or byte == ord("&") else at + 1


@step
def _past_attributes(html: Array, at: int, end: int) -> int:
    """Each is a space, a name in small letters, and a value in double quotes."""
    while at < end and html[at] == _SPACE:
        name = at = at + 1
        while at < end and ord("a") <= html[at] <= ord("z"):
            at += 1
        if not name < at < end - 1 or html[at] != ord("=") or html[at + 1] != ord('"'):
            return REFUSED
        at = find_byte(html, ord('"'), at + 2, end) + 1
    return at + 1 if at < end and html[at] == ord(">") else REFUSED
