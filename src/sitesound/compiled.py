"""Compile inner loops with numba, which is slow to import, so only the modules of such loops use this."""

from collections.abc import Callable
from typing import Any

import numba

_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "nogil": True}

step = numba.njit(**_OPTIONS)  # For a function that only compiled ones call.


def compiled(signature: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """With one signature, jobs that start together write the same cache file, which numba swaps in whole."""

    def compile_now(function: Callable[..., Any]) -> Callable[..., Any]:
        try:
            return numba.njit(signature, cache=True, **_OPTIONS)(function)
        except (RuntimeError, OSError):  # Neither the install nor the home folder can be written to.
            return numba.njit(signature, **_OPTIONS)(function)

    return compile_now
