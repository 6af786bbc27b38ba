"""Times the stages of a repeat, in which nothing is recorded. model/proof/timings.cpp reads the lines."""

from __future__ import annotations

import atexit
import os
import time

from stagescope_recorder import _notes, _settings, _usage


def _queued_seconds() -> float:
    """For how long this thread was ready to run and had no core."""
    fields = _usage.text_of("/proc/thread-self/schedstat").split()
    return int(fields[1]) / 1e9 if fields else 0


class Stopwatch:
    def __init__(self, stage: str, is_inside_another: bool) -> None:
        self.stage = stage
        self.is_inside_another = is_inside_another
        self.pid = os.getpid()
        self.begin = time.monotonic()
        self.cpu, self.earlier_peak = _usage.so_far()
        self.queued = _queued_seconds()

    def stop(self) -> None:
        if os.getpid() != self.pid:
            return
        cpu, peak = _usage.so_far()
        spent = (max(0, cpu - self.cpu), max(0, _queued_seconds() - self.queued))
        fields = (
            self.begin,
            time.monotonic(),
            *spent,
            peak if peak > self.earlier_peak else 0,  # it is known only if it is the highest so far
            int(self.is_inside_another),
            self.stage,
        )
        _notes.append(_settings.TIMING, (" ".join(map(str, fields)) + "\n").encode())


def time_from_start() -> None:
    _usage.report_from_now()
    if _settings.is_worker():
        return  # its parent's figures have it
    stage = _settings.stage_of_process()
    watch = Stopwatch(stage, bool(os.environ.get(_settings.PARENT_STAGE)))
    watch.earlier_peak = 0
    os.environ[_settings.PARENT_STAGE] = "=" + stage
    # Python has used this much to start. Much more than that was used by a program that then ran exec.
    if time.process_time() < 0.1:
        watch.begin -= time.process_time() + watch.queued
        watch.cpu -= time.process_time()
        watch.queued = 0
    atexit.register(watch.stop)
