"""Reading the lexicons in a user's folder. docs/lexicons.md lists them."""

from streamjury_training.lexicons.polarities import word_polarities

__all__ = ["word_polarities"]
