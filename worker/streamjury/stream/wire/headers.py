"""Records' headers, as Kafka writes them: a count, then each name and value after its length."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from streamjury.intake.readings import Headers
from streamjury.kernels import Array, inlined, kernel
from streamjury.packed import NULL, Packed, copy
from streamjury.stream.wire.fields import read_bytes, read_varint, varint_size, write_varint

# Those of W3C Trace Context, Zipkin, Jaeger, Datadog, AWS X-Ray, Google Cloud and Sentry.
TRACE_HEADERS = (
    *("traceparent", "tracestate", "baggage", "b3", "x-b3-*", "uber-trace-id", "x-datadog-*"),
    *("x-amzn-trace-id", "x-cloud-trace-context", "sentry-trace"),
)
_COUNT_BYTES = 5


def read_headers(buffer: Array, start: int, end: int) -> Headers:
    """Kafka's names are UTF-8, but a producer can write any bytes."""
    fields = iter(Packed(buffer, _spans(buffer, start, end)))
    return [((name or b"").decode(errors="backslashreplace"), next(fields)) for name in fields]


def carrying(headers: Packed, names: Sequence[str]) -> Packed:
    """Each record's headers of these names in any case, or None. A `*` ends a name's start."""
    wanted = _packed(*names)
    return Packed(*_carrying(headers.buffer, headers.spans, wanted.buffer, wanted.spans))


@cache
def _packed(*names: str) -> Packed:
    return Packed.of(name.encode() for name in names)


@kernel
def _spans(buffer: Array, start: int, end: int) -> Array:
    count, at = read_varint(buffer, start, end)
    spans = np.empty((2 * max(0, min(count, end - at)), 2), np.int64)
    for row in range(len(spans)):
        spans[row, 0], spans[row, 1], at = read_bytes(buffer, at, end)
    return spans


@kernel
def _carrying(buffer: Array, spans: Array, names: Array, name_spans: Array) -> tuple[Array, Array]:
    size = 0
    for row in range(len(spans)):
        size += spans[row, 1] - spans[row, 0] + _COUNT_BYTES
    out, kept_spans, place = np.empty(size, np.uint8), np.full((len(spans), 2), NULL), 0
    for row in range(len(spans)):
        end, kept, first = spans[row, 1], 0, place + _COUNT_BYTES
        count, at = read_varint(buffer, spans[row, 0], end)
        for _ in range(count):
            start = at
            name, name_end, at = read_bytes(buffer, at, end)
            at = read_bytes(buffer, at, end)[2]
            if _is_among(buffer, name, name_end, names, name_spans):
                kept, place = kept + 1, copy(buffer, start, at, out, place if kept else first)
        if kept:
            start = kept_spans[row, 0] = first - varint_size(kept)
            write_varint(kept, out, start)
            kept_spans[row, 1] = place
    return out[:place], kept_spans


@inlined
def _is_among(buffer: Array, start: int, end: int, names: Array, spans: Array) -> bool:
    for name in range(len(spans)):
        at, letter, last = start, spans[name, 0], spans[name, 1]
        while at < end and letter < last and buffer[at] | 0x20 == names[letter]:
            at, letter = at + 1, letter + 1
        if names[letter] == ord("*") if letter < last else at == end:
            return True
    return False
