"""How every numba kernel is compiled, and the array type that they share."""

import zlib
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Arrays: TypeAlias = tuple[Array, ...]
Function = TypeVar("Function", bound=Callable[..., Any])

# numba renews a cached kernel only when the kernel's own file changes, but it has steps and
# constants of these files compiled into it. So their sources are part of its name.
_SHARED = (
    *("kernels.py", "lanes.py", "packed.py", "verdicts.py"),
    *("text/*.py", "members/**/*.py", "ensemble/*.py", "stream/wire/fields.py"),
    *("intake/formats.py", "intake/outline.py", "intake/skimming/*.py"),
)
_SOURCES = sorted(source for name in _SHARED for source in Path(__file__).parent.glob(name))
_EDITION = zlib.crc32(b"".join(source.read_bytes() for source in _SOURCES))

# Given a kernel's `module:name` and types when the cache lacks them, so that it may put them there.
on_missing: ContextVar[Callable[[str, Any], None] | None] = ContextVar("on_missing", default=None)


class _Cache(FunctionCache):
    """numba's own imports the whole compiler, and SciPy, to load a kernel that needs neither."""

    def __init__(self, function: Any, place: str) -> None:
        super().__init__(function)
        self._place = place

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        if not (found := self._load_overload(sig, target_context)) and (ask := on_missing.get()):
            ask(self._place, sig)
            found = self._load_overload(sig, target_context)
        return found


def kernel(function: Function) -> Function:
    """Cached on disk, and free of the GIL so that one pipeline never waits for another.

    No fastmath: sums keep their order, so a score cannot depend on the rest of its batch.
    """
    place = f"{function.__module__}:{function.__qualname__}"
    function.__qualname__ += f"_{_EDITION:08x}"
    compiled: Any = _compiled(function, nogil=True, _nrt=True)
    compiled._cache = _Cache(function, place)
    return compiled


def step(function: Function) -> Function:
    """A part of a kernel that makes no array, and so need not count references to any."""
    return _compiled(function, _nrt=False, no_cpython_wrapper=True)


def inlined(function: Function) -> Function:
    """A step of an inner loop, where a call would cost more than the step."""
    return _compiled(function, _nrt=False, no_cpython_wrapper=True, forceinline=True)


def _compiled(function: Function, **options: Any) -> Function:
    options |= {"error_model": "numpy", "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(**options)(function))


@inlined
def item(array: Array, at: int) -> Any:
    """`array[at]`, without the test for an index that counts from the end."""
    return array[np.uint64(at)]
