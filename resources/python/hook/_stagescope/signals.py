"""Lets a process leave its profile on SIGTERM, while the program still sees the default handler.

A Python handler runs only when the main thread next runs Python code, which a long C call can put off for
good. So the interpreter also logs each signal, at once, to a journal that a helper thread and `stagescope
record` both watch; they end a process whose handler is overdue.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os
import sys

from _stagescope import scratch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

# The journal's other bytes are signal numbers. model/record/watchdog.cpp reads the same marks.
ARMED, DISARMED, ENDING = b"\xf1", b"\xf2", b"\xf3"
HIGH_DESCRIPTOR = 240  # a program that closes every descriptor will not soon reuse this one

real_signal, real_getsignal, real_set_wakeup_fd = _signal.signal, _signal.getsignal, _signal.set_wakeup_fd

before_termination: Callable[[], None] | None = None
journal = -1
deferred: list[Callable[[], object]] = []


def is_profiler(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__") in ("daffodil.lib.daf_profile", "_stagescope.shortcuts")


def profiler_call(frame: FrameType | None) -> FrameType | None:
    """The frame that must return before this thread is sure to be out of the profiler's lock."""
    found = None
    while frame:
        ours = is_profiler(frame)
        if ours and frame.f_code.co_name != "wrapped":
            found = frame
        elif ours and found and found.f_back is frame:
            return frame  # the wrapper of a method would swallow a handler's exception
        frame = frame.f_back
    return found


class Handler:
    """Calls a handler, but never inside the profiler, where using Daf or exiting would deadlock."""

    def __init__(self, shown: Any, run: Callable[[int, FrameType | None], object]) -> None:
        self.shown = shown
        self.run = run

    def __call__(self, number: int, frame: FrameType | None) -> None:
        busy = profiler_call(frame)
        if not busy or sys.getprofile() not in (None, run_deferred):
            self.run(number, frame)
            return
        deferred.append(lambda: self.run(number, busy.f_back))
        sys.setprofile(run_deferred)


def run_deferred(frame: FrameType, event: str, _argument: object) -> None:
    if event == "return" and is_profiler(frame) and not profiler_call(frame.f_back):
        if frame.f_back and is_profiler(frame.f_back):
            return
        sys.setprofile(None)
        while deferred:
            deferred.pop(0)()


def mark(event: bytes) -> None:
    try:  # noqa: SIM105 - contextlib would slow every start
        os.write(journal, event)
    except OSError:
        pass


def terminate(_number: int, _frame: FrameType | None) -> None:
    try:
        mark(ENDING)
        if before_termination:
            before_termination()
    finally:
        real_signal(_signal.SIGTERM, _signal.SIG_DFL)
        os.kill(os.getpid(), _signal.SIGTERM)


def shown(handler: Any) -> Any:
    return handler.shown if isinstance(handler, Handler) else handler


def set_handler(number: int, handler: Any) -> Any:
    ours = number == _signal.SIGTERM and handler == _signal.SIG_DFL and before_termination is not None
    if ours:
        handler = Handler(handler, terminate)
    elif callable(handler) and handler is not _signal.default_int_handler:
        handler = Handler(handler, handler)
    previous = real_signal(number, handler)
    if number == _signal.SIGTERM and journal >= 0:
        mark(ARMED if ours else DISARMED)
    return shown(previous)


def set_wakeup_fd(descriptor: int, **options: bool) -> int:
    previous: int = real_set_wakeup_fd(journal if descriptor == -1 else descriptor, **options)
    return -1 if previous == journal else previous


def install() -> None:
    _signal.signal = set_handler
    _signal.getsignal = lambda number: shown(real_getsignal(number))
    for module in filter(None, (_signal, sys.modules.get("signal"))):
        vars(module)["set_wakeup_fd"] = set_wakeup_fd


def open_journal() -> int:
    import fcntl

    path = os.path.join(scratch.FOLDER, f"journal-{os.getpid()}-{os.urandom(4).hex()}")
    try:
        low = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND | os.O_NONBLOCK, 0o600)
        try:
            descriptor = fcntl.fcntl(low, fcntl.F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR)
        finally:
            os.close(low)
        fcntl.lockf(descriptor, fcntl.LOCK_EX)  # tells the watchdog who we are, and that we live
    except OSError:
        return -1
    return descriptor


def arm(callback: Callable[[], None]) -> None:
    """Call once in each process, forked ones too."""
    global before_termination, journal
    inherited, journal = journal, open_journal()
    before_termination = callback
    deferred.clear()
    try:
        programs_own = real_set_wakeup_fd(journal)
        if programs_own not in (-1, inherited):
            real_set_wakeup_fd(programs_own)
        if shown(real_getsignal(_signal.SIGTERM)) == _signal.SIG_DFL:
            set_handler(_signal.SIGTERM, _signal.SIG_DFL)
        if inherited >= 0:
            os.close(inherited)
    except (ValueError, OSError):
        pass  # only the main thread may set handlers; snapshots still cover this process


def disarm() -> None:
    global before_termination
    before_termination = None
    if shown(real_getsignal(_signal.SIGTERM)) == _signal.SIG_DFL:
        set_handler(_signal.SIGTERM, _signal.SIG_DFL)


def termination_is_waiting() -> bool:
    """True if SIGTERM has come and the main thread has not begun to handle it."""
    try:
        recent = os.pread(journal, 64, max(0, os.fstat(journal).st_size - 64))
    except OSError:
        return False
    handler = real_getsignal(_signal.SIGTERM)
    ours = isinstance(handler, Handler) and handler.run is terminate
    return ours and _signal.SIGTERM in recent.rpartition(ARMED)[2] and ENDING not in recent


def terminate_from_helper() -> None:
    """Python lets only the main thread restore the default handler, so the C library is asked."""
    try:
        import ctypes

        ctypes.CDLL(None).signal(_signal.SIGTERM, None)
        os.kill(os.getpid(), _signal.SIGTERM)
    except Exception:
        os.kill(os.getpid(), _signal.SIGKILL)
