"""The processor time and the peak memory of a process and of all below it, for the repeats.

The kernel tells a process of the children that it has waited for, and /proc shows those that still run. That
leaves out what a living descendant has waited for, as a fork server does, and whatever is orphaned. So each
Python reports those to the timed processes above it, each of which has a file for such reports.
"""

from __future__ import annotations

import atexit
import os
from os import close, getpid, listdir, pread, times  # bound now, as the program may replace them
from os import open as open_file
from time import process_time

from stagescope_recorder import _settings, _stand_ins
from stagescope_recorder._notes import append

TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
SIGKILL, SIGTERM = 9, 15


def text_of(file: str, start: int = 0) -> bytes:
    text = b""
    try:
        descriptor = open_file(file, os.O_RDONLY)
        try:
            while True:
                more = pread(descriptor, 65536, start + len(text))
                if not more:
                    break
                text += more
        finally:
            close(descriptor)
    except OSError:
        pass  # the process has ended
    return text


def _stat_of(process: int) -> list[bytes]:
    return text_of(f"/proc/{process}/stat").rpartition(b")")[2].split()


def _children(process: int) -> list[int]:
    try:
        threads = listdir(f"/proc/{process}/task")
    except OSError:
        return []
    lists = (text_of(f"/proc/{process}/task/{thread}/children") for thread in threads)
    return [int(child) for child in b" ".join(lists).split()]


def _family(process: int) -> list[int]:
    """It and its living descendants."""
    return [process, *(found for child in _children(process) for found in _family(child))]


def _ticks(processes: list[int]) -> int:
    return sum(int(field) for one in processes for field in _stat_of(one)[11:15])  # utime to cstime


def _peak_kib(processes: list[int]) -> int:
    """A process's own figure in getrusage can be that of the one which started it."""
    texts = (text_of(f"/proc/{one}/status").partition(b"VmHWM:")[2] for one in processes)
    return max((int(text.split()[0]) for text in texts if text), default=0)


def _peak_kib_of_ended_children() -> int:
    import resource

    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss


def _file_of(process: int) -> str:
    return f"{_settings.TIMING}.below-{process}"


def _report(process: int, peak_kib: int, orphans: dict[int, int]) -> None:
    """To the process and all above it. Each orphan has the ticks that no parent will count."""
    line = " ".join([str(peak_kib), *(f"{orphan}:{ticks}" for orphan, ticks in orphans.items())]) + "\n"
    while process > 0:
        append(_file_of(process), line.encode())
        process = int((_stat_of(process) or [b"", b"0"])[1])


def _report_ending(process: int) -> None:
    families = [_family(child) for child in _children(process)]
    peak_kib = max(map(_peak_kib, [[process], *families]))
    _report(process, peak_kib, {family[0]: _ticks(family) for family in families})


def _before_exit(*_: object, **__: object) -> None:
    _report_ending(getpid())


def _before_kill(process: int, signal: int) -> None:
    if signal in (SIGKILL, SIGTERM):
        _report_ending(abs(process))


def _after_wait(result: tuple[int, ...], *_: object, **__: object) -> None:
    if result[0]:  # it is no orphan, even if this process was once told to end
        _report(getpid(), _peak_kib_of_ended_children(), {result[0]: 0})


def _after_system(*_: object, **__: object) -> None:
    _report(getpid(), _peak_kib_of_ended_children(), {})


def report_from_now() -> None:
    for name in ("wait", "waitpid", "wait3", "wait4"):
        _stand_ins.hook(os, name, after=_after_wait)
    _stand_ins.hook(os, "system", after=_after_system)
    for name in ("kill", "killpg"):
        _stand_ins.hook(os, name, before=_before_kill)
    _stand_ins.hook(os, "_exit", before=_before_exit)
    atexit.register(_before_exit)


class Reports:
    """What has been reported to one process."""

    def __init__(self) -> None:
        self.file = _file_of(getpid())
        self.bytes_read = 0
        self.peak_kib = 0
        self.orphans: dict[int, int] = {}
        try:  # noqa: SIM105 - contextlib would slow every start
            close(open_file(self.file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600))
        except OSError:
            pass  # on another host

    def read_more(self) -> None:
        start = self.bytes_read
        lines, newline, _ = text_of(self.file, start).rpartition(b"\n")
        for line in lines.splitlines():
            peak_kib, *orphans = line.split()
            self.peak_kib = max(self.peak_kib, int(peak_kib))
            for orphan, _, ticks in (entry.partition(b":") for entry in orphans):
                self.orphans[int(orphan)] = int(ticks)
        self.bytes_read = start + len(lines + newline)


_reports: dict[int, Reports] = {}  # by pid, as a forked child needs its own


def so_far() -> tuple[float, int]:
    """The seconds of processor time, and the bytes of the largest process at its peak."""
    pid = getpid()
    if pid not in _reports:
        _reports[pid] = Reports()
    reports, family = _reports[pid], _family(pid)
    peak_kib = _peak_kib(family)
    ticks = _ticks(family[1:])
    reports.read_more()  # last, as a process reports before it vanishes
    ticks += sum(count for orphan, count in reports.orphans.copy().items() if orphan not in family)
    ended = times()
    seconds = process_time() + ended.children_user + ended.children_system + ticks / TICKS_PER_SECOND
    return seconds, 1024 * max(peak_kib, reports.peak_kib, _peak_kib_of_ended_children())
