"""How every numba kernel is compiled, and the array type that they share."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Cached on disk, and free of the GIL so that one pipeline never waits for another.

    No fastmath: sums keep their order, so a score cannot depend on the rest of its batch.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """A step of a kernel's inner loop, where a call would cost more than the step."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))
