from contextlib import closing

import pytest

from intake.files import message
from streamjury.intake import open_reader


@pytest.fixture(scope="session")
def documents():
    with closing(open_reader("documents")) as reader:
        yield reader


@pytest.fixture(scope="session")
def document(documents):
    """Reads one document with the default options, and saves starting a child for each."""
    return lambda value, headers=(): documents.read([message(value, headers)])[0]
