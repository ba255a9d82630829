"""What the commands that use a model share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from streamjury.errors import SettingsError
from streamjury.intake.readings import Kind

KindArgument = Annotated[Kind, typer.Argument(help="What the messages are.", show_default=False)]


@contextmanager
def needing_the_train_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise SettingsError(
            f"training needs {error.name}, which is in the `train` extra; "
            'in a clone of streamjury, run: pip install ".[train]"'
        ) from error
