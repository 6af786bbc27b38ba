"""Keeps Daffodil's profiler running in one process and its forks, and has a helper thread save its totals."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _thread
import importlib
import os
import sys
import time
import warnings
from queue import Empty, SimpleQueue

from daffodil.lib import daf_profile

from _stagescope import scratch, signals
from _stagescope.profile_file import STAGE, ProfileFile

TICK = 0.25
SNAPSHOT_SHARE = 0.02  # of the process's time, at most, within the two bounds below
SHORTEST_INTERVAL, LONGEST_INTERVAL = 1.0, 30.0
PATIENCE, PATIENCE_INSIDE_PROFILER = 60.0, 1.0


class Recorder:
    def __init__(self, daf: type, process_began: float) -> None:
        self.daf = daf
        self.process_began = process_began
        self.pid = 0
        self.fork_holds_lock = False
        # The first process is listed even if it makes no call. Its first save also does the imports that
        # saving needs, which the helper thread could deadlock on.
        self.start(forked=False, keep_if_idle=scratch.claim("first"))
        os.register_at_fork(
            before=self.before_fork, after_in_parent=self.after_fork, after_in_child=self.in_child
        )

    def start(self, forked: bool, keep_if_idle: bool = False) -> None:
        self.file = ProfileFile(forked, keep_if_idle)
        self.saving = _thread.allocate_lock()
        self.requests: SimpleQueue[_thread.LockType] = SimpleQueue()
        self.finished = False
        daf_profile.start(self.daf, stage=STAGE)
        if not forked:
            self.save(final=False)
            daf_profile.reset()
            self.file.seconds_before_profiler = time.monotonic() - self.process_began
        # A bare thread is not in threading.enumerate(), and with signals blocked it takes none of them.
        mask = _signal.pthread_sigmask(_signal.SIG_BLOCK, _signal.valid_signals())
        try:
            _thread.start_new_thread(self.serve, ())
            self.pid = os.getpid()
            signals.arm(self.finish)
        finally:
            _signal.pthread_sigmask(_signal.SIG_SETMASK, mask)

    def finish(self) -> None:
        """Saves the final profile. The caller may be a signal handler, so the helper does the work."""
        if self.pid != os.getpid():
            return
        done = _thread.allocate_lock()
        done.acquire()
        self.finished = True
        self.requests.put(done)
        done.acquire(timeout=PATIENCE_INSIDE_PROFILER if signals.profiler_call(sys._getframe()) else PATIENCE)

    def resume(self) -> None:
        self.finished = False

    def save(self, final: bool) -> None:
        with self.saving:
            try:
                self.file.save(final)
            except Exception as error:
                scratch.report(f"the profile could not be written: {error}")

    def serve(self) -> None:
        due = time.monotonic()
        overdue = False
        while True:
            try:
                done = self.requests.get(timeout=TICK)
            except Empty:
                pass
            else:
                self.save(final=True)
                done.release()
                continue
            if overdue and signals.termination_is_waiting():
                signals.mark(signals.ENDING)
                self.save(final=True)
                signals.terminate_from_helper()
            overdue = signals.termination_is_waiting()
            if time.monotonic() >= due and not self.finished:
                began = time.thread_time()
                self.save(final=False)
                interval = (time.thread_time() - began) / SNAPSHOT_SHARE
                due = time.monotonic() + min(max(interval, SHORTEST_INTERVAL), LONGEST_INTERVAL)

    def before_fork(self) -> None:
        # A child would inherit whatever locks the helper held in mid-save.
        inside = signals.profiler_call(sys._getframe())
        self.fork_holds_lock = self.saving.acquire(timeout=PATIENCE_INSIDE_PROFILER if inside else PATIENCE)
        if sys.version_info >= (3, 12) and sys.modules["threading"].active_count() == 1:
            warnings.filterwarnings(
                "ignore", r"This process \(pid=\d+\) is multi-threaded", DeprecationWarning
            )

    def after_fork(self) -> None:
        if self.fork_holds_lock:
            self.fork_holds_lock = False
            self.saving.release()

    def in_child(self) -> None:
        if sys._getframe(1).f_globals.get("__name__") == "subprocess" or not daf_profile.is_active():
            return  # about to exec, or the program turned profiling off
        try:
            # reset() is not enough: another thread may have held the profiler's lock, and a fork inside a Daf
            # callback would be taken for an inner call ever after. Running the module again renews both.
            daf_profile.stop()
            importlib.reload(daf_profile)
            self.start(forked=True)
        except Exception as error:
            scratch.report(f"a forked process could not be profiled: {error!r}")
