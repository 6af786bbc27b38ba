"""Loads the extension, and tells it of each way in which a process can fork, end or rename a file."""

from __future__ import annotations

import _imp
import _signal  # type: ignore[import-not-found]
import atexit
import os
import posix
import sys

from stagescope_recorder import _settings

TYPE_CHECKING = False  # importing typing would slow every start
if TYPE_CHECKING:
    from collections.abc import Callable

root = ""
is_set_up = False
folder_of_process: str | None = None  # set if the whole process is being recorded


def hook(name: str, before: Callable[..., object] | None, after: Callable[..., object] | None) -> None:
    from stagescope_recorder import _native

    if hasattr(posix, name):
        hooked = _native.with_hooks(getattr(posix, name), before, after)
        for supported in (os.supports_fd, os.supports_dir_fd):
            if getattr(posix, name) in supported:
                supported.add(hooked)
        if getattr(os, name) is getattr(posix, name):  # unless gevent has put its own there
            setattr(os, name, hooked)
        setattr(posix, name, hooked)


def find_signs() -> None:
    from stagescope_recorder import _native

    was_imported = "gc" in sys.modules
    import gc

    _native.find_signs(gc.garbage, gc.callbacks, sys.version_info.minor)
    if not was_imported:
        del sys.modules["gc"]


def set_up(is_command: bool = False) -> None:
    """Raises ImportError if this interpreter cannot be recorded."""
    global is_set_up, root
    if is_set_up:
        return
    if sys.version_info[:2] < (3, 10) or "t" in getattr(sys, "abiflags", ""):
        raise ImportError("unsupported")
    from stagescope_recorder import _imports, _native

    root = os.getcwd()
    probe = set_up.__code__.replace(co_firstlineno=123_456_789, co_name="probe")
    _native.set_up(
        probe,
        sys.version.split()[0],
        root,
        os.path.dirname(os.__file__),
        os.fsencode(_settings.STAGING),
        os.fsencode(_settings.SCRATCH),
        is_command,
        _settings.is_worker(),
    )
    is_set_up = True
    find_signs()
    # When tracemalloc stops, it takes away whatever was put in front of it.
    tracer = sys.modules.get("_tracemalloc")
    if (
        not (tracer and tracer.is_tracing())
        and not os.environ.get("PYTHONTRACEMALLOC")
        and "tracemalloc" not in sys._xoptions
    ):
        _native.watch_allocator()

    def before_exit(*given: object) -> None:
        if len(given) == 1 and hasattr(given[0], "__index__"):  # anything else is about to raise
            _native.end(given[0] & 0xFF if isinstance(given[0], int) else 1, False)

    def in_child() -> None:
        caller = sys._getframe().f_back
        if not caller or caller.f_globals.get("__name__") != "subprocess":  # which is about to exec
            _native.begin_forked_child()

    def at_exit() -> None:
        _native.stop_sampling()
        # Python then ends by the signal, so no later handler runs.
        if isinstance(getattr(sys, "last_value", None), KeyboardInterrupt):
            _native.end(-_signal.SIGINT, False)

    hook("_exit", before_exit, _native.resume)
    for name in ("execv", "execve"):
        hook(name, lambda *_: _native.end(0, True), _native.resume)
    for name in ("fork", "forkpty", "unshare", "setns"):
        hook(name, _native.pause_helper, _native.resume_helper)
    for name in ("rename", "replace"):
        hook(name, None, _native.after_renaming)
    _signal.signal = _native.with_hooks(_signal.signal, None, _native.watch_termination)
    os.register_at_fork(after_in_child=in_child)
    atexit.register(at_exit)  # the first to be registered runs last
    _imports.watch()


def destination(stage: str, folder: str) -> tuple[str, bytes, str]:
    # A stage that is being replaced is written out of sight, and then moved to the run's folder.
    home = os.path.dirname(_settings.STAGING) if _settings.STAGING else os.path.realpath(folder)
    return stage, os.fsencode(folder), os.path.relpath(root, home)


def begin_process(stage: str, folder: str) -> None:
    from stagescope_recorder import _native

    _native.begin_process(*destination(stage, folder))


def hide_own_files() -> None:
    """This copy is deleted after the recording, and coverage.py would then fail to report on it."""
    rename = vars(_imp)["_fix_co_filename"]
    for name, module in list(sys.modules.items()):
        if not name.startswith("stagescope_recorder."):
            continue
        classes = [member for member in vars(module).values() if isinstance(member, type)]
        for owner in [module, *classes]:
            for member in vars(owner).values():
                if isinstance(member, type(hide_own_files)) and member.__module__ == name:
                    rename(member.__code__, "<stagescope_recorder>")


def record_workers_of_server(stage_of_server: str, folder: str) -> None:
    """A fork server starts workers for its client, which may have gone on to another stage."""
    from stagescope_recorder import _native

    server, client = os.getpid(), os.getppid()

    def in_child() -> None:
        if os.getppid() == server:
            announced = _native.stage_announced_by(client)
            begin_process(stage_of_server if announced is None else announced, folder)

    os.register_at_fork(after_in_child=in_child)


def record_from_start() -> None:
    """For a Python that starts with the hook on its path."""
    global folder_of_process
    _settings.claim("python")
    folder, stage = os.environ[_settings.FOLDER], _settings.stage_of_process()
    is_command = _settings.given_stage() is None or os.environ.get(_settings.COMMAND_PID) == str(os.getpid())
    try:
        set_up(is_command)
    except (ImportError, OSError) as error:
        from stagescope_recorder._gaps import write_gap

        in_subinterpreter = "subinterpreter" in str(error)
        write_gap(
            os.environ.get(_settings.PARENT_STAGE, "=")[1:] if in_subinterpreter else stage, folder, error
        )
        return
    from stagescope_recorder import _native

    hide_own_files()
    folder_of_process = folder
    if _settings.is_worker():
        # joblib sends a script's functions under this file name.
        _native.set_true_file("<dynamic-code>", os.environ.get(_settings.PARENT_SCRIPT) or "<dynamic-code>")
    else:
        os.environ[_settings.PARENT_STAGE] = "=" + stage
        os.environ[_settings.PARENT_SCRIPT] = (
            os.path.abspath(sys.argv[0]) if os.path.isfile(sys.argv[0]) else ""
        )
    if _settings.only_serves_workers():
        record_workers_of_server(stage, folder)
    else:
        begin_process(stage, folder)
        _native.announce_stage(stage)
