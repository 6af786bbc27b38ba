"""Hooks for functions, for the executions in which the extension is not loaded."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType

    Hook = Callable[..., object] | None


class StandIn:
    """Not a function, as that would become a method where a class keeps it, and `os.stat` does not."""

    def __init__(self, module: ModuleType, name: str, before: Hook, after: Hook) -> None:
        self.__wrapped__ = getattr(module, name)
        self.__module__, self.__name__, self.__doc__ = module.__name__, name, self.__wrapped__.__doc__
        self._before, self._after = before, after

    def __call__(self, *arguments: object, **keywords: object) -> object:
        self._run(self._before, *arguments, **keywords)
        try:
            result = self.__wrapped__(*arguments, **keywords)
        except BaseException as error:
            # From Python 3.11, this takes the present frame out of the traceback.
            error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
            raise
        self._run(self._after, result, *arguments, **keywords)
        return result

    def _run(self, hook: Hook, *arguments: object, **keywords: object) -> None:
        try:
            if hook:
                hook(*arguments, **keywords)
        except Exception:
            pass  # if the arguments are wrong, the function itself says so

    def __getattr__(self, name: str) -> object:
        return getattr(self.__wrapped__, name)

    def __reduce__(self) -> str:
        return self.__name__

    def __repr__(self) -> str:
        return repr(self.__wrapped__)


def hook(module: ModuleType, name: str, before: Hook = None, after: Hook = None) -> None:
    """Has `before(*arguments)` and `after(result, *arguments)` called around a module's function."""
    stand_in = StandIn(module, name, before, after)
    for supported in (
        os.supports_fd,
        os.supports_dir_fd,
        os.supports_follow_symlinks,
        os.supports_effective_ids,
    ):
        if stand_in.__wrapped__ in supported:
            supported.add(stand_in)
    setattr(module, name, stand_in)
