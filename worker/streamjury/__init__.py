"""Labels tweets and documents with an ensemble of models.

>>> import streamjury
>>> streamjury.load("sentiment-en").classify(["what a great day"])[0].label
'P'
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from streamjury.errors import DataError, ModelError, StreamjuryError
from streamjury.intake.readings import Refusal

if TYPE_CHECKING:
    from streamjury.model import Model, load
    from streamjury.verdict import Verdict

__all__ = ["DataError", "Model", "ModelError", "Refusal", "StreamjuryError", "Verdict", "load"]


def __getattr__(name: str) -> Any:
    """numba is slow to import, and neither `--help` nor a parser's child process needs it."""
    if name not in __all__:
        raise AttributeError(f"module 'streamjury' has no attribute {name!r}")
    return resolve_name(f"streamjury.model:{name}")
