"""Labelled data: reading its files, and checking its rows."""

from streamjury.intake.tables import Columns
from streamjury_training.data.examples import Examples
from streamjury_training.data.reading import read_labelled, read_unlabelled

__all__ = ["Columns", "Examples", "read_labelled", "read_unlabelled"]
