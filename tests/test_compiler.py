"""A kernel that the cache lacks is compiled by a child, or else by the process that needs it."""

import importlib
import sys

import psutil
import pytest
from numba.core.errors import TypingError

from stream.harness import ended, until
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
        assert (module.double(2), module.double(0.5)) == (4, 1.0)
        with compiling_apart():
            assert module.Scale(3).apply(2) == 6
            assert len(set(psutil.Process().children()) - before) == 1
    for kernel, kinds in ((module.double, 2), (module.Scale.apply, 1)):
        assert (len(kernel.stats.cache_hits), len(kernel.stats.cache_misses)) == (kinds, 0)
    assert set(psutil.Process().children()) <= before


def test_what_the_child_cannot_compile_is_compiled_here(module, caplog):
    with compiling_apart():
        with pytest.raises(TypingError):
            module.double(None)
        assert module.double(2) == 4
    [warning] = caplog.messages
    assert f"{module.__name__}:double" in warning


def test_a_child_at_work_ends_when_its_parent_is_killed(tmp_path):
    (tmp_path / "stuck.py").write_text("import time\nopen('begun', 'w').close()\ntime.sleep(600)")
    script = (
        "from streamjury.compiler import compiling_apart, on_missing\n"
        "with compiling_apart(): on_missing.get()('stuck:kernel', ())"
    )
    with psutil.Popen([sys.executable, "-c", script], cwd=tmp_path) as parent:
        until((tmp_path / "begun").exists, "the child to begin")
        [child] = parent.children()
        parent.kill()
    until(lambda: ended(child), "the child's end")
