"""The HTTP and Avro libraries, which only some workers need."""

from collections.abc import Iterator
from contextlib import contextmanager

from streamjury.errors import SettingsError


@contextmanager
def needing_the_registry_extra(setting: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise SettingsError(
            f"{setting} needs {error.name}, which is in the `registry` extra; "
            'in a clone of streamjury, run: pip install ".[registry]"'
        ) from error
