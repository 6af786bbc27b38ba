"""What happens in every Python process of a stage. It stays light until the program imports Daffodil."""

from __future__ import annotations

import atexit
import os
import sys
import time

from _stagescope import scratch, signals

TYPE_CHECKING = False  # importing typing would slow every start
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

    from _stagescope.recorder import Recorder

recorder: Recorder | None = None
uncounted_shortcuts: list[ModuleType] = []
began = time.monotonic()


class ImportWatcher:
    """Finds nothing itself, but acts as soon as daffodil.daf or daf_shortcuts has been run."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_shortcuts = name.rpartition(".")[2] == "daf_shortcuts"
        if not is_shortcuts and (name != "daffodil.daf" or recorder):
            return None
        specs = (
            f.find_spec(name, path, target)
            for f in sys.meta_path
            if f is not self and hasattr(f, "find_spec")
        )
        spec = next(filter(None, specs), None)
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_then_record(module: ModuleType) -> None:
                run(module)
                if module.__name__ != name:
                    return
                if is_shortcuts:
                    uncounted_shortcuts.append(module)
                elif not recorder:
                    # It is whole. Otherwise the helper thread, importing it to save on SIGTERM, would wait
                    # for the main thread to leave the import while the main thread waited for the helper.
                    vars(spec)["_initializing"] = False
                    begin(module)
                count_shortcuts()

            spec.loader.exec_module = run_then_record  # type: ignore[method-assign]
        return spec


def count_shortcuts() -> None:
    while recorder and uncounted_shortcuts:
        from _stagescope.shortcuts import count_calls_of

        count_calls_of(uncounted_shortcuts.pop(), recorder.daf)


def begin(daf: ModuleType) -> None:
    global recorder
    try:
        from _stagescope.recorder import Recorder

        recorder = Recorder(daf.Daf, began)
    except Exception as error:
        too_old = isinstance(error, ImportError) and "daf_profile" in str(error)
        scratch.report("this Daffodil has no profiling mode; upgrade it" if too_old else repr(error))


def note_fork() -> None:
    global began
    began = time.monotonic()


def at_exit() -> None:
    if recorder:
        recorder.finish()
        signals.disarm()


def after_finishing(leave: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps a function that ends the process without running its exit handlers."""

    def finish_then_leave(*arguments: Any, **options: Any) -> Any:
        try:
            if recorder:
                recorder.finish()
        finally:
            try:
                leave(*arguments, **options)
            finally:
                if recorder:  # an exec failed, and the program goes on
                    recorder.resume()

    return finish_then_leave


def install() -> None:
    scratch.claim("python")
    sys.meta_path.insert(0, ImportWatcher())
    os.register_at_fork(after_in_child=note_fork)
    atexit.register(at_exit)  # the first registered runs last
    for name in ("_exit", "execv", "execve"):
        setattr(os, name, after_finishing(getattr(os, name)))
    signals.install()
