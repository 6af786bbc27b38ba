"""`with stage(name):`, which records some of a program as a stage of its own."""

from __future__ import annotations

import _thread
import os
import sys

from stagescope_recorder import _process, _settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import TracebackType


def _runner() -> tuple[int, int]:
    """The thread, and any task that it is running."""
    asyncio = sys.modules.get("asyncio")
    is_in_loop = asyncio and hasattr(asyncio, "current_task") and asyncio._get_running_loop()
    of_trio = getattr(getattr(sys.modules.get("trio._core._run"), "GLOBAL_RUN_CONTEXT", None), "task", None)
    return _thread.get_ident(), id(asyncio.current_task() if asyncio and is_in_loop else of_trio)


class _Block:
    """One entry into a stage, with the variables that it gives to the processes that it starts."""

    def __init__(self, owner: stage, variables: dict[str, str], leave: Callable[[bool], None]) -> None:
        self.owner = owner
        self.variables = variables
        self.leave = leave
        self.runner = _runner()
        self.is_of_main_thread = _thread.get_native_id() == os.getpid()


_lock = _thread.RLock()
_open_blocks: list[_Block] = []
_variables_outside: dict[str, str | None] = {}
_gaps_written: set[tuple[str, str]] = set()


def _renew_lock() -> None:
    global _lock
    _lock = _thread.RLock()  # a thread that the fork left behind may have held it


os.register_at_fork(after_in_child=_renew_lock)


def _set_variable(name: str, value: str | None) -> None:
    # Deleting one would break another thread that is copying them, and an empty one has no effect.
    if value is None and len(sys._current_frames()) == 1:
        os.environ.pop(name, None)
    elif os.environ.get(name, "") != (value or ""):
        os.environ[name] = value or ""


def _set_variables() -> None:
    for name, value in (_open_blocks[-1].variables if _open_blocks else _variables_outside).items():
        if name != "PYTHONPATH":
            _set_variable(name, value)
        elif _open_blocks:
            _set_variable(name, _settings.python_path_with_hook())
        else:  # the program may have changed it meanwhile
            _set_variable(name, _settings.python_path_without_hook() or (None if value is None else ""))


def _announce_stage() -> None:
    """While another thread has a block open, it is not known whose tasks a pool is given."""
    if _process.folder_of_process:
        from stagescope_recorder import _native

        is_known = all(block.is_of_main_thread for block in _open_blocks)
        _native.announce_stage(_settings.stage_of_workers() if is_known else None)


def _open(block: _Block) -> None:
    if not _open_blocks:
        _variables_outside.update({variable: os.environ.get(variable) for variable in block.variables})
    _open_blocks.append(block)
    _set_variables()


def _enter_timed(owner: stage, name: str) -> None:
    from stagescope_recorder._timing import Stopwatch

    watch = Stopwatch(name, is_inside_another=True)
    with _lock:
        variables = {_settings.STAGE_OUTSIDE: "=" + _settings.stage_variable(), _settings.STAGE: "=" + name}
        _open(_Block(owner, variables, lambda _: watch.stop()))


def _enter(owner: stage, name: str, folder: str) -> None:
    from stagescope_recorder import _native, _turns

    def leave(has_failed: bool) -> None:
        if of_task:
            _turns.step_out_of(of_task)
        _native.leave_block(number, has_failed)

    variables = {_settings.STAGE: "=" + name}
    if not _process.folder_of_process:
        variables.update({_settings.FOLDER: folder, "PYTHONPATH": _settings.HOOK_FOLDER})
    _open(_Block(owner, variables, leave))
    _announce_stage()
    where = _process.destination(name, folder)
    of_task = _turns.enter_block(where) if _turns.is_in_task() else None
    number = of_task.number if of_task else _native.enter_block(where)


def _close_block_of(owner: stage) -> _Block | None:
    """Threads and tasks may share one `stage`, and a generator may end on another thread than it began on."""
    own = [block for block in _open_blocks if block.owner is owner]
    runner = _runner()
    candidates = [block for block in own if block.runner == runner] or own
    if not candidates:
        return None
    _open_blocks.remove(candidates[-1])
    _set_variables()
    _announce_stage()
    return candidates[-1]


class stage:
    """Records a `with` block, and the threads and processes that it starts, as the stage `name`.

    The figures are on disk when the block ends. Under `stagescope record` or `python -m stagescope_recorder` they
    go to that run's folder. Otherwise they go to `dir`, to $DAFFODIL_PROFILE_DIR, or to `profile_run`.
    """

    def __init__(self, name: str, dir: str | os.PathLike[str] | None = None) -> None:
        self._name = _settings.stored(name)
        self._folder = dir

    def __enter__(self) -> None:
        if _settings.TIMING:
            _enter_timed(self, self._name)
            return
        folder = _process.folder_of_process or os.path.abspath(
            self._folder
            or os.environ.get(_settings.FOLDER)
            or os.environ.get("DAFFODIL_PROFILE_DIR")
            or "profile_run"
        )
        if not _settings.STAGING:
            try:  # noqa: SIM105 - contextlib would slow every start
                os.makedirs(folder, exist_ok=True)
            except OSError:
                pass  # saving says why
        try:
            with _lock:
                _process.set_up()
                _enter(self, self._name, folder)
        except (ImportError, OSError) as error:
            from stagescope_recorder._gaps import write_gap

            if (self._name, folder) not in _gaps_written:
                _gaps_written.add((self._name, folder))
                write_gap(self._name, folder, error)

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        with _lock:
            block = _close_block_of(self)
        is_orderly = (
            error is None
            or isinstance(error, GeneratorExit)
            or (isinstance(error, SystemExit) and not error.code)
        )
        if block:
            block.leave(not is_orderly)
