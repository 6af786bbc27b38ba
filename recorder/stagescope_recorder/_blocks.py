"""`with stage(name):`, which records some of a program as a stage of its own."""

from __future__ import annotations

import _thread
import os

from stagescope_recorder import _process, _settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType

_setting_up = _thread.RLock()
_open_blocks: list[dict[str, str]] = []  # the variables that each gives to the processes it starts
_variables_outside: dict[str, str | None] = {}
_gaps_written: set[tuple[str, str]] = set()


def _set_variables() -> None:
    for name, value in (_open_blocks[-1] if _open_blocks else _variables_outside).items():
        if value is None:
            os.environ.pop(name, None)
        elif os.environ.get(name) != value:
            os.environ[name] = value


class stage:
    """Records a `with` block, and the threads and processes that it starts, as the stage `name`.

    The figures are on disk when the block ends. Under `stagescope record` or `python -m stagescope_recorder` they
    go to that run's folder. Otherwise they go to `dir`, to $DAFFODIL_PROFILE_DIR, or to `profile_run`.
    """

    def __init__(self, name: str, dir: str | os.PathLike[str] | None = None) -> None:
        self._name = _settings.stored(name)
        self._folder = dir
        self._entries: list[tuple[int, dict[str, str]]] = []

    def __enter__(self) -> None:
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
            with _setting_up:
                _process.set_up()
        except (ImportError, OSError) as error:
            from stagescope_recorder._gaps import write_gap

            if (self._name, folder) not in _gaps_written:
                _gaps_written.add((self._name, folder))
                write_gap(self._name, folder, error)
            return
        from stagescope_recorder import _native

        variables = {_settings.STAGE: "=" + self._name}
        if not _process.folder_of_process:
            variables.update({_settings.FOLDER: folder, "PYTHONPATH": _settings.python_path_with_hook()})
        if not _open_blocks:
            _variables_outside.update({name: os.environ.get(name) for name in variables})
        _open_blocks.append(variables)
        _set_variables()
        self._entries.append((_native.enter_block(*_process.destination(self._name, folder)), variables))

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if not self._entries:
            return
        from stagescope_recorder import _native

        number, variables = self._entries.pop()
        is_orderly = (
            error is None
            or isinstance(error, GeneratorExit)
            or (isinstance(error, SystemExit) and not error.code)
        )
        _native.leave_block(number, not is_orderly)
        _open_blocks[:] = [other for other in _open_blocks if other is not variables]
        _set_variables()
