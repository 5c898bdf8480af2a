"""Caches of what a text says, with room for every label of the longest table.

Reading passes over a table's labels several times. A cache that is smaller than the table has
dropped each label just before it is asked for again, and then saves nothing.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

ROOM = 1 << 21
KEPT = 1 << 16
"""The most entries that a cache keeps from one report to the next."""

Result = TypeVar("Result")
_caches: list[Any] = []


def memo(function: Callable[[str], Result]) -> Callable[[str], Result]:
    cached = lru_cache(maxsize=ROOM)(function)
    _caches.append(cached)
    return cached


def trim_memos() -> None:
    for cached in _caches:
        if cached.cache_info().currsize > KEPT:
            cached.cache_clear()
