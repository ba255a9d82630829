"""How every numba kernel is compiled, and the array type that they share."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# numba renews a cached kernel only when the kernel's own file changes, but kernels in any file
# have steps and constants of `text` compiled into them. So its sources are part of their names.
_TEXT_SOURCES = sorted(Path(__file__).with_name("text").glob("*.py"))
_EDITION = zlib.crc32(b"".join(source.read_bytes() for source in _TEXT_SOURCES))


def kernel(function: Function) -> Function:
    """Cached on disk, and free of the GIL so that one pipeline never waits for another.

    No fastmath: sums keep their order, so a score cannot depend on the rest of its batch.
    """
    function.__qualname__ += f"_{_EDITION:08x}"
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """A step of a kernel's inner loop, where a call would cost more than the step."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))
