"""Notes the files that the job looks for, as one does that skips its work when a result is there."""

from __future__ import annotations

import os
import sys
from os import access, fsdecode, listdir
from os.path import isfile, join, realpath
from sys import _getframe

from stagescope_recorder import _stand_ins
from stagescope_recorder._notes import note

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from types import FrameType
    from typing import Any

# The functions of these modules all end in os.stat, os.lstat or os.access. Only some are questions.
PATH_MODULES = ("genericpath", "posixpath", "pathlib")
QUESTIONS = (
    *("exists", "lexists", "isfile", "isdir", "getmtime", "getctime", "getatime", "getsize"),
    *("is_file", "is_dir", "stat", "lstat"),
)
STANDARD = (os.path.dirname(os.__file__) + os.sep, "<frozen ")

_is_noting: set[int] = set()  # the threads that are, as noting looks at files too
_lines_in_try: dict[str, set[int]] = {}


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def is_installed(file: str) -> bool:
    return "/site-packages/" in file or "/dist-packages/" in file


def is_own_code(frame: FrameType) -> bool:
    file = frame.f_code.co_filename
    return (
        not file.startswith(STANDARD)
        and not is_installed(file)
        and package_of(frame) != "stagescope_recorder"
    )


def frames_from(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def note_question(frame: FrameType, file: str) -> None:
    called = "stat"
    while frame.f_back and package_of(frame) in PATH_MODULES:
        called, frame = frame.f_code.co_name, frame.f_back
    if called not in QUESTIONS or not access(file, os.F_OK):
        return
    # A library may keep a cache for the job. It asks about folders for other reasons.
    if is_own_code(frame) or (is_installed(frame.f_code.co_filename) and isfile(file)):
        note("checked", realpath(file))


def lines_in_try(source: str) -> set[int]:
    import ast

    if source not in _lines_in_try:
        lines = _lines_in_try.setdefault(source, set())
        with open(source, "rb") as file:
            for node in ast.walk(ast.parse(file.read())):
                suppresses = isinstance(node, ast.With) and "suppress" in ast.dump(node.items[0])
                if suppresses or (isinstance(node, ast.Try) and node.handlers):
                    body: list[Any] = node.body  # type: ignore[attr-defined]
                    lines.update(range(body[0].lineno, body[-1].end_lineno + 1))
    return _lines_in_try[source]


def note_opening(frame: FrameType, file: str) -> None:
    """To open a file where its absence would be caught is to ask for it."""
    if file.endswith((".py", ".pyc")) or is_installed(file) or not isfile(file):
        return
    own = [one for one in frames_from(frame) if is_own_code(one) and isfile(one.f_code.co_filename)]
    if any(one.f_lineno in lines_in_try(one.f_code.co_filename) for one in own):
        note("checked", realpath(file))


def note_listing(frame: FrameType, event: str, arguments: tuple[Any, ...]) -> None:
    """Of a search by a pattern, only the matches count."""
    from glob import glob

    inside_standard = []
    for caller in frames_from(frame):
        if is_installed(caller.f_code.co_filename) or not caller.f_code.co_filename.startswith(STANDARD):
            break
        inside_standard.append(caller.f_code.co_name)
    if not is_own_code(caller) or "_fill_cache" in inside_standard:  # the second is an import
        return
    found: Iterable[object] = ()
    if event == "glob.glob":
        found = glob(arguments[0], recursive=arguments[1])
    elif event.startswith("pathlib."):
        found = getattr(arguments[0], event.rpartition(".")[2])(arguments[1])
    elif not any("glob" in name or "select" in name for name in inside_standard):
        found = [join(arguments[0] or ".", name) for name in listdir(arguments[0] or ".")]
    for file in found:
        note("listed", realpath(fsdecode(file)))  # type: ignore[arg-type]


def guarded(action: Any, *arguments: object) -> None:
    from _thread import get_ident

    if get_ident() in _is_noting:
        return
    _is_noting.add(get_ident())
    try:
        action(*arguments)
    except Exception:
        pass  # if the arguments are wrong, the call itself says so
    finally:
        _is_noting.discard(get_ident())


def before_stat(path: str | bytes | int, *_: object, dir_fd: int | None = None, **__: object) -> None:
    if not isinstance(path, int):
        file = join("" if dir_fd is None else f"/proc/self/fd/{dir_fd}", fsdecode(path))
        guarded(note_question, _getframe(3), file)  # two frames of the stand-in lie in between


def audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open":
        if isinstance(arguments[0], (str, bytes, os.PathLike)) and not arguments[2] & os.O_ACCMODE:
            guarded(note_opening, _getframe().f_back, fsdecode(arguments[0]))
    elif event in ("os.listdir", "os.scandir", "glob.glob", "pathlib.Path.glob", "pathlib.Path.rglob"):
        guarded(note_listing, _getframe().f_back, event, arguments)


def watch() -> None:
    for name in ("stat", "lstat", "access"):
        _stand_ins.hook(os, name, before=before_stat)
    sys.addaudithook(audit)
