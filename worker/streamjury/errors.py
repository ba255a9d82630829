"""The errors that streamjury raises. Each says what was wrong, where, and what to do."""

from collections.abc import Iterator
from contextlib import contextmanager


class StreamjuryError(Exception):
    """A fault that the user can mend. Commands print it as one line, with no traceback."""


class SettingsError(StreamjuryError):
    """A setting or an option is wrong."""


class DataError(StreamjuryError):
    """A file of messages, labelled rows, vectors or a lexicon cannot be used."""


class ModelError(StreamjuryError):
    """A model is missing, damaged, or wrong for the job."""


@contextmanager
def needing_extra(extra: str, wanted_by: str) -> Iterator[None]:
    """For the imports of libraries that only an extra of the package brings."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SettingsError(
            f"{wanted_by} needs {error.name}, which is in the `{extra}` extra; "
            f'in a clone of streamjury, run: pip install ".[{extra}]"'
        ) from error
