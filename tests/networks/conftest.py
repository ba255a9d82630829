import pytest


@pytest.fixture(scope="module", autouse=True)
def _cache(own_cache):
    """Every test here trains."""
