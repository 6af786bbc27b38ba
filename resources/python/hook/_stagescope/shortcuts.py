"""Counts a call of daf_shortcuts.py as one call at the user's line, as the call that it replaced was."""

from __future__ import annotations

import contextlib
import functools
import sys
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any

from daffodil.lib import daf_profile

# The place of the table among each function's arguments.
FUNCTIONS = {"where": 0, "where_equal": 0, "join": 0, "groupsum_daf": 0, "read_cols": None}


def counted(shortcut: Callable[..., Any], daf: type[Any], place: int | None) -> Callable[..., Any]:
    name = "daf_shortcuts." + shortcut.__qualname__

    @functools.wraps(shortcut)
    def wrapped(*arguments: Any, **options: Any) -> Any:
        table = None if place is None else arguments[place]
        state = daf_profile._local
        is_outer_call = daf_profile.is_active() and not getattr(state, "depth", 0)
        if not is_outer_call or (place is not None and type(table) is not daf):
            return shortcut(*arguments, **options)
        rows = -1 if table is None else len(table.lol)
        state.depth = 1
        began = time.perf_counter()
        try:
            result = shortcut(*arguments, **options)
        finally:
            state.depth = 0
        seconds = time.perf_counter() - began
        with contextlib.suppress(Exception):  # as in Daffodil: counting must never break the call
            daf_profile._record(name, table, rows, result, seconds, sys._getframe(1))
        return result

    return wrapped


def count_calls_of(module: ModuleType, daf: type[Any]) -> None:
    if not all(hasattr(module, name) for name in [*FUNCTIONS, "Index"]):
        return  # the user's own module of that name
    for name, place in FUNCTIONS.items():
        setattr(module, name, counted(getattr(module, name), daf, place))
    module.Index.where_equal = counted(module.Index.where_equal, daf, 1)
