"""Makes time leap for the program's own code, so that a proof sees which printed figures are durations."""

from __future__ import annotations

import itertools
import sys
import time
from collections.abc import Callable

from stagescope_recorder._checks import is_own_code

# No round number, and long enough to show in tenths of a minute.
LEAP_SECONDS = 7.37


def leaping(clock: Callable[[], float], leap: float) -> Callable[[], float]:
    readings = itertools.count()

    def read() -> float:
        # Libraries have timeouts to keep.
        return clock() + (leap * next(readings) if is_own_code(sys._getframe(1)) else 0)

    return staticmethod(read) if sys.version_info >= (3, 10) else read  # a class may hold it


def start() -> None:
    for name in ("time", "monotonic", "perf_counter", "process_time"):
        setattr(time, name, leaping(getattr(time, name), LEAP_SECONDS))
        setattr(time, name + "_ns", leaping(getattr(time, name + "_ns"), int(LEAP_SECONDS * 1e9)))
