"""Notes which variables of the environment the program asks for."""

from __future__ import annotations

import os
import posix
from sys import _getframe

from stagescope_recorder._notes import is_written, note

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType
    from typing import Any

    Variables = dict[bytes, bytes]
else:
    Variables = dict

# The modules that os.environ and os.getenv are made of.
MACHINERY = ("os", "collections.abc", "_collections_abc")

# The instructions that have listed the variables. `dict(os.environ)` lists them and looks each up in one.
_copiers: set[tuple[str, int, int]] = set()


def _note_use(frame: FrameType, name: bytes | None) -> None:
    """With no name, the variables are being listed."""
    while frame.f_back and frame.f_globals.get("__name__") in MACHINERY:
        if name is not None and frame.f_code.co_name == "__iter__":
            return  # items() or values()
        frame = frame.f_back
    if str(frame.f_globals.get("__name__")).startswith("stagescope_recorder"):
        return
    instruction = (frame.f_code.co_filename, frame.f_lineno, frame.f_lasti)
    if name is None:
        _copiers.add(instruction)
        note("asked-all")
    elif instruction not in _copiers:
        note("asked", name)


def _note_use_by_caller(name: bytes | None = None) -> None:
    try:
        if name is None or not (is_written("asked", name) or name.startswith(b"STAGESCOPE_")):
            _note_use(_getframe(2), name)
    except Exception:
        pass  # as when Python is shutting down


class WatchedVariables(Variables):
    """The dictionary inside os.environ and os.environb, which themselves stay what they were."""

    def __getitem__(self, name: bytes) -> bytes:
        _note_use_by_caller(name)
        return dict.__getitem__(self, name)  # os.environ raises a KeyError of its own, without this frame

    def __iter__(self) -> Iterator[bytes]:
        _note_use_by_caller()
        # Listed in one step, as another thread may be setting a variable.
        return iter(list(dict.keys(self)))

    def items(self) -> Any:
        _note_use_by_caller()
        return dict.items(self)

    def __reduce__(self) -> tuple[object, ...]:
        _note_use_by_caller()
        return dict, (list(dict.items(self)),)


def watch() -> None:
    watched = WatchedVariables(vars(os.environ)["_data"])
    vars(os.environ)["_data"] = vars(os.environb)["_data"] = posix.environ = watched
