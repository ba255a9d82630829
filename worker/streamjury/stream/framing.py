"""How a pipeline's values are framed."""

from streamjury.labelling import Framing
from streamjury.settings import Pipeline, Settings


def open_framing(settings: Settings, pipeline: Pipeline) -> Framing:
    return Framing()
