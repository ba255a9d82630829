import shutil

import pytest

from made_up import tweets
from small_models import contrary, small_model
from streamjury.versions.promotion import promote


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    small_model(folder / "v1")
    small_model(folder / "v2", contrary(tweets(300)))
    return folder


@pytest.fixture
def folder(trained, tmp_path):
    """A folder of versions. v1 is live, and v2 calls the good bad."""
    folder = shutil.copytree(trained, tmp_path / "models")
    promote(folder, "v1")
    return folder
