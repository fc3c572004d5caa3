"""Keeps glibc from holding on to freed memory, which would make the app creep up all day."""

import sys
from contextlib import suppress
from functools import cache
from typing import Any

_M_ARENA_MAX = -8


def share_one() -> None:
    """Before any thread starts: each would get a heap of its own, which keeps its peak size."""
    with suppress(AttributeError):  # another C library
        _libc().mallopt(_M_ARENA_MAX, 1)


def give_back() -> None:
    """By itself glibc returns only the heap's top, and not the gaps that a burst of work leaves."""
    with suppress(AttributeError):
        _libc().malloc_trim(0)


@cache
def _libc() -> Any:
    import ctypes

    return ctypes.CDLL(None) if sys.platform == "linux" else None
