"""How a pipeline's values are framed. The registry's libraries are imported only if it is set."""

import logging
from collections.abc import Callable
from contextlib import suppress

from streamjury.errors import needing_extra
from streamjury.intake.readings import Refusal, Unavailable
from streamjury.labelling import Framing
from streamjury.settings import Pipeline, Settings

log = logging.getLogger(__name__)


def open_framing(settings: Settings, pipeline: Pipeline) -> Framing:
    """A registry that refuses us says so here. One that is down is asked again with each batch."""
    if not (settings.registry and pipeline.is_framed):
        return Framing()
    with needing_extra("registry", "registry.url"):
        from streamjury.stream.registry.client import RegistryError, Schemas
        from streamjury.stream.registry.values import ENCODERS, Decoder

    schemas = Schemas(settings.registry)
    decode = Decoder(schemas) if pipeline.input_format == "registry" else None
    encoder = ENCODERS.get(pipeline.output_format)
    encode = encoder(schemas, pipeline.output) if encoder else None
    try:
        if decode:
            schemas.check_login(f"{pipeline.input}-value")
        if encode:
            encode.register()
    except RegistryError:
        raise
    except Unavailable as error:
        log.warning("%s: %s", pipeline.name, error)
    return Framing(decode, encode)


def open_decoder(settings: Settings) -> Callable[[bytes], bytes]:
    """For showing any topic's values: a framed one becomes JSON, and others stay as they are."""
    if not settings.registry:
        return bytes
    with needing_extra("registry", "registry.url"):
        from streamjury.stream.registry.client import Schemas
        from streamjury.stream.registry.values import Decoder

    decode = Decoder(Schemas(settings.registry))

    def readable(value: bytes) -> bytes:
        with suppress(Refusal):
            return decode(value)
        return value

    return readable
