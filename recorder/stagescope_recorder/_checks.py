"""Notes the files whose presence or age the user's own code asks about, as a job that skips its work does."""

from __future__ import annotations

import os
from os import access, fsdecode
from os.path import join, realpath
from sys import _getframe

from stagescope_recorder import _stand_ins
from stagescope_recorder._notes import note

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

# The functions of these modules all end in os.stat, os.lstat or os.access. Only some are questions.
PATH_MODULES = ("genericpath", "posixpath", "pathlib")
QUESTIONS = (
    *("exists", "lexists", "isfile", "isdir", "getmtime", "getctime", "getatime", "getsize"),
    *("is_file", "is_dir", "stat", "lstat"),
)
NOT_OWN = (os.path.dirname(os.__file__) + os.sep, "<frozen ")


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def is_own_code(frame: FrameType) -> bool:
    file = frame.f_code.co_filename
    is_library = file.startswith(NOT_OWN) or "/site-packages/" in file or "/dist-packages/" in file
    return not is_library and package_of(frame) != "stagescope_recorder"


def is_own_question(frame: FrameType) -> bool:
    called = "stat"
    while frame.f_back and package_of(frame) in PATH_MODULES:
        called, frame = frame.f_code.co_name, frame.f_back
    return called in QUESTIONS and is_own_code(frame)


def note_check(path: str | bytes | int, *_: object, dir_fd: int | None = None, **__: object) -> None:
    # Two frames of the stand-in lie between this one and the caller's.
    if isinstance(path, int) or not is_own_question(_getframe(3)):
        return
    file = join("" if dir_fd is None else f"/proc/self/fd/{dir_fd}", fsdecode(path))
    if access(file, os.F_OK):
        note("checked", realpath(file))


def watch() -> None:
    for name in ("stat", "lstat", "access"):
        _stand_ins.hook(os, name, before=note_check)
