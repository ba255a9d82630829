"""A kernel that the cache lacks is compiled by a child, or else by the process that needs it."""

import importlib

import psutil
import pytest
from numba.core.errors import TypingError

from streamjury.compiler import compiling_apart

SOURCE = """
from typing import NamedTuple

from streamjury.kernels import kernel


class Scale(NamedTuple):
    factor: int

    @kernel
    def apply(self, number):
        return self.factor * number


@kernel
def double(number):
    return 2 * number
"""


@pytest.fixture
def module(tmp_path, monkeypatch, request):
    name = request.function.__name__
    (tmp_path / f"{name}.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    return importlib.import_module(name)


def test_the_child_compiles_and_is_gone_afterwards(module):
    before = set(psutil.Process().children())
    with compiling_apart():
        assert (module.double(2), module.double(0.5), module.Scale(3).apply(2)) == (4, 1.0, 6)
    for kernel, kinds in ((module.double, 2), (module.Scale.apply, 1)):
        assert (len(kernel.stats.cache_hits), len(kernel.stats.cache_misses)) == (kinds, 0)
    assert set(psutil.Process().children()) <= before


def test_what_the_child_cannot_compile_is_compiled_here(module):
    with compiling_apart():
        with pytest.raises(TypingError):
            module.double(None)
        assert module.double(2) == 4
