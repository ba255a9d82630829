from pathlib import Path

import pytest
from hypothesis import settings

from made_up import write_encoder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """Public corpora, lexicons and samples, which are too large or not ours to commit."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the public corpora and samples in a folder beside the checkout")
    return folder


@pytest.fixture(scope="module")
def own_cache(tmp_path_factory):
    """Keeps what training caches out of the user's folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder"))


def pytest_collection_modifyitems(items):
    """The slowest files start first, so that no process is left with one at the end."""
    slow = ("faults", "training", "networks", "members", "life_cycle", "stream")
    items.sort(key=lambda item: [*slow, name := item.path.parent.name].index(name))
